"""Simulations, against the time that NumPy takes just to generate their random numbers."""

import sys
from argparse import Namespace
from functools import partial

import numpy as np

from benchmarks.measuring import command_cost, print_table, seconds
from forecasting.lab.simulation import Experiment
from forecasting.lab.worlds import make_world
from forecasting.randomness import Simulation
from forecasting.regret import replay
from forecasting.rules import make_rule

RUNS, EXPERTS, ROUNDS = 10_000, 100, 267
_COMMANDS = [
    f"simulate --experts {EXPERTS} --events {ROUNDS} --runs 10000",
    f"simulate --experts {EXPERTS} --events {ROUNDS} --runs 500000",
    "simulate --experts 10000 --events 500 --runs 1000",
    "advise --experts 100 --events 100",
    "audit --mechanism knockout --level-events 50",
]


def run(options: Namespace) -> None:
    generator = np.random.default_rng(0)
    losses = make_world("steady", ROUNDS, EXPERTS, generator).losses()

    def random_numbers() -> None:
        """A candidate and a coin for each round of each run."""
        generator.integers(EXPERTS, size=(RUNS, ROUNDS))
        generator.random((RUNS, ROUNDS))

    unit, rows = seconds(random_numbers, 9), []
    for rule in map(make_rule, ("fpl-elf", "elf")):
        experiment = Experiment(rule, "steady", ROUNDS, {"honest": EXPERTS})
        # A run of `simulate` is two seasons, to count changes of leader, and a final draw.
        for name, passes, work in (
            ("`replay`", 1, partial(replay, rule, losses, Simulation(0), RUNS)),
            ("`simulate`", 3, partial(experiment.run, RUNS)),
        ):
            taken = seconds(work, 5)
            rows.append((f"{name}, `{rule.name}`", taken, taken / unit / passes))
    print(f"NumPy's random numbers take {unit:.3f} s.")
    print_table(["10,000 runs of 100 x 267", "Seconds", "Times its random numbers"], rows)
    truecast = [sys.executable, "-m", "tournament"]
    print_table(
        ["Command", "Seconds", "Peak MB"],
        ((f"`{words}`", *command_cost(truecast + words.split())) for words in _COMMANDS),
    )
