"""Each expert's chance in a draw: by formula where a rule has one, or by holding it many times."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting import limits
from forecasting.batches import Progress, affordable, batch_sizes, no_progress
from forecasting.language import percentage
from forecasting.odds_curve import pool_along_losses
from forecasting.randomness import Source
from forecasting.selection import Play, Rule
from forecasting.units import Floats, Ints

_BUDGET = 50_000_000
_MOST_DECIMALS = 4


@dataclass(frozen=True)
class Odds:
    chances: Floats
    errors: Floats
    """The standard error of each chance."""
    edge: float | None
    """0 is a raffle and 1 always picks the best. None when nobody is better than the mean."""
    draws: int = 0
    """How many were simulated. 0 for exact odds."""


def rule_odds(
    rule: Rule,
    losses: Ints,
    source: Source,
    draws: int | None = None,
    progress: Progress = no_progress,
    *,
    pooled: bool = True,
) -> Odds:
    """The best figures to show: exact, or else simulated and pooled along the total loss.

    >>> from forecasting.randomness import Simulation
    >>> from forecasting.rules import make_rule
    >>> from forecasting.units import loss_matrix
    >>> odds = rule_odds(make_rule("market"), loss_matrix([[0.04, 0.36]]), Simulation(1))
    >>> odds.chances.round(9).tolist(), odds.draws
    ([0.572, 0.428], 0)
    """
    trials, experts = losses.shape
    cost = rule.draw_cost(trials, experts)
    draws = affordable(_BUDGET, cost, 1000, 200_000) if draws is None else draws
    limits.check_simulation(draws, cost, "draws")
    if experts and (exact := rule.exact_odds(losses)) is not None:
        return Odds(exact, np.zeros(experts), edge(exact, losses))
    if rule.is_bandit and (losses < 0).any():
        # A live bandit has seen each expert on other events, so totals do not compare.
        return estimate_odds(rule.play, losses, source, draws, progress)
    counted = estimate_odds(rule.play_unobserved, losses, source, draws, progress)
    if not pooled:
        return counted
    chances, errors = pool_along_losses(counted.chances, counted.errors, losses.sum(axis=0))
    return Odds(chances, errors, edge(chances, losses), draws)


def estimate_odds(
    play: Callable[[Ints, Source, int], Play],
    losses: Ints,
    source: Source,
    draws: int,
    progress: Progress = no_progress,
) -> Odds:
    """A tie for first counts as a share of a win for each, which removes its sampling error.

    >>> from forecasting.randomness import Simulation
    >>> from forecasting.rules import make_rule
    >>> from forecasting.units import loss_matrix
    >>> odds = estimate_odds(make_rule("elf").play, loss_matrix([[0, 1]]), Simulation(1), 100)
    >>> odds.chances.tolist(), odds.edge
    ([1.0, 0.0], 1.0)
    """
    trials, experts = losses.shape
    limits.check_simulation(draws, trials + experts, "draws")
    if not experts:
        return Odds(np.empty(0), np.empty(0), None)
    wins, squares = np.zeros(experts), np.zeros(experts)
    for size in batch_sizes(draws, trials + experts, progress):
        leaders = play(losses, source, size).leaders()
        shares = 1 / np.count_nonzero(leaders, axis=1)
        wins += np.einsum("d,de->e", shares, leaders)
        squares += np.einsum("d,de->e", shares**2, leaders)
    chances = wins / draws
    errors = np.sqrt((squares / draws - chances**2).clip(0) / (draws - 1))
    return Odds(chances, errors, edge(chances, losses), draws)


def edge(chances: Floats, losses: Ints) -> float | None:
    """(mean expert's loss - winner's expected loss) / (mean expert's loss - best expert's loss)."""
    totals = losses.sum(axis=0)
    if not totals.size or not (behind_best := totals - totals.min()).any():
        return None
    return float(1 - chances @ behind_best / behind_best.mean())


def percent(chance: float, error: float = 0.0) -> str:
    """With up to three digits, and none that is smaller than its standard error.

    >>> percent(0.04331, 0.0003), percent(0.04331), percent(0.0003, 0.0004), percent(1e-9)
    ('4.3%', '4.33%', '<0.1%', '<0.0001%')
    """
    if chance in (0, 1) and not error:
        return percentage(f"{100 * chance:.0f}")
    finest = max(error, min(chance, 0.5) / 999.5, 1e-12)
    decimals = min(_MOST_DECIMALS, max(0, math.floor(-math.log10(100 * finest))))
    shown, step = round(100 * chance, decimals), 10.0**-decimals
    sign = "<" if shown <= 0 else ">" if shown >= 100 else ""
    return percentage(f"{sign}{min(max(shown, step), 100 - step):.{decimals}f}")
