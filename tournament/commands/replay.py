import argparse

import numpy as np

from forecasting.batches import affordable
from forecasting.randomness import Simulation
from forecasting.regret import replay
from tournament.commands import file_options, rule_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say


def configure(parser: argparse.ArgumentParser) -> None:
    file_options.add_files(parser)
    rule_options.add_rule(parser)
    parser.add_argument(
        "--runs", type=int, help="how many seasons to simulate (default: a few seconds' worth)"
    )
    rule_options.add_seed(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    contest, _, losses = file_options.scored_contest(options)
    rounds, experts = losses.shape
    rule = rule_options.rule_from(options, len(contest.counting()), experts)
    runs = (
        affordable(80_000_000, rule.season_cost(rounds, experts), 10, 20_000)
        if options.runs is None
        else options.runs
    )
    with progress_bar("Replaying") as progress:
        result = replay(rule, losses, Simulation(options.seed), runs, progress)
    if options.json:
        print_json(
            {
                "mechanism": rule.name,
                "truthfulness": rule.truthfulness.value,
                "runs": runs,
                "regret": result.regret,
                "regret_se": result.regret_se,
                "raffle_regret": result.raffle_regret,
                "best_expert": contest.experts[result.best_expert],
                "mean_loss": dict(zip(contest.experts, result.mean_losses.tolist(), strict=True)),
            }
        )
        return
    say(f"{rule.label()}: {experts:,} experts, {rounds:,} rounds, {runs:,} runs.")
    order = np.argsort(result.mean_losses, kind="stable")
    print_table(
        ["Expert", "Mean loss"],
        [(contest.experts[index], f"{result.mean_losses[index]:.5f}") for index in order],
    )
    say(
        f"Expected regret: {result.regret:.3f} ± {result.regret_se:.3f}. A raffle's: "
        f"{result.raffle_regret:.3f}."
    )
