"""Regret: the selected forecasts' total loss, less the best expert's in hindsight."""

from dataclasses import dataclass

import numpy as np

from forecasting import limits
from forecasting.batches import Progress, batch_sizes, no_progress
from forecasting.errors import InvalidInput
from forecasting.points import held_losses
from forecasting.randomness import Source
from forecasting.selection import Rule
from forecasting.units import WORST, Floats, Ints

_MISS_RATE = 0.05


@dataclass(frozen=True)
class Replay:
    regret: float
    regret_se: float
    raffle_regret: float
    best_expert: int
    mean_losses: Floats


def replay(
    rule: Rule, losses: Ints, source: Source, runs: int, progress: Progress = no_progress
) -> Replay:
    """Expected regret with every expert in every draw, and each outcome known before the next."""
    rounds, experts = losses.shape
    if not losses.size:
        raise InvalidInput("A replay needs at least one expert and one resolved event.")
    limits.check_simulation(runs, rule.season_cost(rounds, experts), "runs")
    totals = losses.sum(axis=0)
    regret_sum = square_sum = 0.0
    if experts > 1:
        for size in batch_sizes(runs, rounds + experts, progress):
            selected = held_losses(losses, rule.season(losses, source, size)).sum(axis=1)
            regrets = (selected - totals.min()) / WORST
            regret_sum += regrets.sum()
            square_sum += regrets @ regrets
    mean = regret_sum / runs
    return Replay(
        regret=float(mean),
        regret_se=float(np.sqrt(max(0, square_sum / runs - mean**2) / (runs - 1))),
        raffle_regret=float((totals - totals.min()).mean() / WORST),
        best_expert=int(totals.argmin()),
        mean_losses=totals / (rounds * WORST),
    )


def best_totals(losses: Ints) -> Floats:
    """After each round, the total loss of whoever was best up to that round."""
    totals: Floats = np.cumsum(losses, axis=0).min(axis=1) / WORST
    return totals


@dataclass(frozen=True)
class EstimatedRegret:
    """After each round. The bounds are a 95% interval at that round."""

    estimate: Floats
    low: Floats
    high: Floats
    best_expert: int | None


def estimate_bandit_regret(incurred: Floats, explorers: Ints, experts: int) -> EstimatedRegret:
    """Regret when only the selected expert's loss is seen. `explorers` is -1 in exploiting rounds.

    Exploration samples each expert's rounds with equal probability, so the self-normalised
    importance-weighted mean is the plain mean of their explored rounds. The interval is
    Hoeffding's for sampling without replacement, shared among the experts by Bonferroni.
    """
    counts, sums = np.zeros(experts), np.zeros(experts)
    log_odds = np.log(2 * max(1, experts) / _MISS_RATE)
    best_means = np.tile([np.nan, 1.0, 0.0], (len(incurred), 1))
    best_expert = None
    for round_index in np.flatnonzero(explorers >= 0):
        counts[explorers[round_index]] += 1
        sums[explorers[round_index]] += incurred[round_index]
        seen = counts > 0
        means = sums[seen] / counts[seen]
        margins = np.sqrt(log_odds / (2 * counts[seen]))
        least = max(0, (means - margins).min()) if seen.all() else 0
        best_means[round_index:] = means.min(), min(1, (means + margins).min()), least
        best_expert = int(np.flatnonzero(seen)[means.argmin()])
    rounds = np.arange(1, len(incurred) + 1)
    estimate, low, high = np.cumsum(incurred) - rounds * best_means.T
    return EstimatedRegret(np.nan_to_num(estimate), low, high, best_expert)
