"""Ways to pool forecasts into a price, on real contests. Events are taken in file order."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.contests import read_contests
from benchmarks.measuring import print_table
from forecasting.bankrolls import Bankrolls
from forecasting.crowd import median_of, middle_curve
from forecasting.files.contest import Contest, read_contest
from forecasting.files.events import ANNULLED
from forecasting.files.rows import Upload
from forecasting.prices import price_of
from forecasting.questions import Continuous, MultipleChoice, Question
from forecasting.rules.market import default_stake
from forecasting.scoring import final_scores, widened
from forecasting.units import WORST, Floats, Ints

Pool = Callable[[Question, Ints, Floats], Ints]


def _forecast(question: Question, chances: Floats) -> Ints:
    total = chances.sum() if isinstance(question, MultipleChoice) else 1
    return np.ravel(question.forecasts([(chances / total).clip(0, 1)]))


def _mean(question: Question, forecasts: Ints, weights: Floats) -> Ints:
    return _forecast(question, weights @ question.probabilities(forecasts))


def _log_odds(question: Question, forecasts: Ints, weights: Floats) -> Ints:
    chances = question.probabilities(forecasts).clip(0.01, 0.99)
    return _forecast(question, 1 / (1 + np.exp(weights @ np.log(1 / chances - 1))))


def _mean_percentiles(question: Question, forecasts: Ints, weights: Floats) -> Ints:
    if not isinstance(question, Continuous):
        return np.empty(0, dtype=np.int64)
    return middle_curve(question, forecasts, lambda rows: np.sort(weights @ rows))


POOLS: dict[str, Pool] = {
    "Median": lambda question, forecasts, _: median_of(question, forecasts),
    "Price": price_of,
    "Mean probability": _mean,
    "Mean log-odds": _log_odds,
    "Mean percentiles": _mean_percentiles,
}


def _mean_losses(contest: Contest, kind: str) -> list[str]:
    events = [
        (event.question, given.latest(), event.outcome)
        for event, given in zip(contest.events, contest.submissions, strict=True)
        if event.question.kind == kind and event.outcome and event.outcome != ANNULLED
    ]
    experts = len(contest.experts)
    bankrolls, totals = Bankrolls(experts, default_stake(len(events))), np.zeros(experts)
    losses: dict[str, list[int]] = {name: [] for name in POOLS}
    for question, latest, outcome in events:
        weights = bankrolls.shares[latest.entries - 1]
        for name, pool in POOLS.items() if weights.size else ():
            if (pooled := pool(question, latest.values, weights / weights.sum())).size:
                losses[name].append(question.losses(pooled[None], outcome)[0])
        row = widened(final_scores(question, latest, outcome).row(), experts)[1:]
        bankrolls.settle(row)
        totals += row
    ahead = np.subtract(losses["Price"], losses["Median"]) / WORST
    return [
        f"{len(events):,}",
        *(f"{np.mean(each) / WORST:.4f}" if each else "" for each in losses.values()),
        f"{totals.min() / len(events) / WORST:.4f}",
        f"{ahead.std(ddof=1) / len(ahead) ** 0.5:.4f}",
    ]


def run(options: Namespace) -> None:
    contests = read_contests(options)
    numeric = (
        Path(options.data, "metaculus-pros", f"numeric-{it}.csv") for it in ("events", "forecasts")
    )
    named = [*contests.items(), ("metaculus-pros", read_contest(*map(Upload.from_path, numeric)))]
    print_table(
        ["Contest", "Type", "Events", *POOLS, "Best expert", "Error"],
        (
            [name, kind, *_mean_losses(contest, kind)]
            for kind in ("binary", "multiple_choice", "numeric")
            for name, contest in named
            if any(event.question.kind == kind for event in contest.events)
        ),
    )
