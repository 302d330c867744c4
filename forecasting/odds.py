"""Each expert's chance in a draw, estimated by holding it many times."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting import limits
from forecasting.batches import Progress, batch_sizes, no_progress
from forecasting.randomness import Source
from forecasting.selection import Play
from forecasting.units import Floats, Ints


@dataclass(frozen=True)
class Odds:
    chances: Floats
    errors: Floats
    """The standard error of each chance."""
    edge: float | None
    """0 is a raffle and 1 always picks the best. None when nobody is better than the mean."""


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
    lotteries, experts = losses.shape
    limits.check_simulation(draws, lotteries + experts, "draws")
    if not experts:
        return Odds(np.empty(0), np.empty(0), None)
    wins, squares = np.zeros(experts), np.zeros(experts)
    for size in batch_sizes(draws, lotteries + experts, progress):
        leaders = play(losses, source, size).leaders()
        draw, expert = np.divmod(np.flatnonzero(leaders), experts)
        shares = 1 / np.bincount(draw)[draw]
        wins += np.bincount(expert, shares, experts)
        squares += np.bincount(expert, shares**2, experts)
    chances = wins / draws
    errors = np.sqrt((squares / draws - chances**2).clip(0) / (draws - 1))
    return Odds(chances, errors, edge(chances, losses))


def edge(chances: Floats, losses: Ints) -> float | None:
    """(mean expert's loss - winner's expected loss) / (mean expert's loss - best expert's loss)."""
    totals = losses.sum(axis=0)
    behind_best = totals - totals.min()
    return float(1 - chances @ behind_best / behind_best.mean()) if behind_best.any() else None
