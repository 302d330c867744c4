"""The rules, and the two crowd forecasts, on real contests."""

import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from forecasting.batches import affordable
from forecasting.crowd import median_forecast, weighted_forecast
from forecasting.files.contest import Contest, read_contest
from forecasting.files.rows import Upload
from forecasting.odds import estimate_odds
from forecasting.randomness import Simulation
from forecasting.regret import replay
from forecasting.rules import make_rule
from forecasting.units import WORST

CONTESTS = ("solar-flares", "metaculus-pros", "acx-2023", "replicats", "football")
RULES = ("fpl-elf", "elf", "knockout")


def _read(folder: Path) -> Contest:
    files = folder / "events.csv", next(folder.glob("forecasts.csv*"))
    return read_contest(*map(Upload.from_path, files))


def _rules(contest: Contest) -> list[str]:
    losses, edges, regrets = contest.losses(), [], []
    for rule in map(make_rule, RULES):
        draws = affordable(10**8, rule.draw_cost(*losses.shape), 1000, 400_000)
        edges.append(f"{estimate_odds(rule.play, losses, Simulation(0), draws).edge:z.2f}")
        runs = affordable(5 * 10**8, rule.season_cost(*losses.shape), 10, 20_000)
        result = replay(rule, losses, Simulation(0), runs)
        regrets.append(f"{result.regret:.2f} ± {result.regret_se:.2f}")
    return ["{1:,} x {0:,}".format(*losses.shape), *edges, f"{result.raffle_regret:.2f}", *regrets]


def _crowds(contest: Contest) -> list[str]:
    """Weights use the events that closed earlier or, with no times, come earlier in the file."""
    numbers, losses = contest.lotteries()
    closes = np.array(
        [
            close.timestamp() if (close := contest.events[number - 1].closes_at) else number
            for number in numbers
        ]
    )
    scores = []
    for number, close in zip(numbers, closes, strict=True):
        event, latest = contest.events[number - 1], contest.submissions[number - 1].latest()
        if len(latest.entries) and event.outcome:
            past = losses[closes < close].sum(axis=0)[latest.entries - 1] / WORST
            question, values = event.question, latest.values
            crowds = [median_forecast(question, values), weighted_forecast(values, past)]
            scores.append(question.losses(question.forecasts(crowds), event.outcome) / WORST)
    return [f"{score:.4f}" for score in np.mean(scores, axis=0)]


def run(options: Namespace) -> None:
    if not options.data:
        sys.exit(f"Give --data FOLDER, with a folder for each of {', '.join(CONTESTS)}.")
    contests = {name: _read(Path(options.data, name)) for name in CONTESTS}
    rules = [f"`{name}`" for name in RULES]
    print_table(
        ["Contest", "N x T", f"Edge: {rules[0]}", *rules[1:], "Regret: raffle", *rules],
        ([name, *_rules(contest)] for name, contest in contests.items()),
    )
    print_table(
        ["Mean loss of the crowd", "Median", "Weighted"],
        ([name, *_crowds(contest)] for name, contest in contests.items()),
    )
