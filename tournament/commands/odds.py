import argparse

import numpy as np

from forecasting import limits
from forecasting.batches import affordable
from forecasting.odds import estimate_odds
from forecasting.randomness import Simulation
from forecasting.units import WORST
from tournament.commands import file_options, rule_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say


def configure(parser: argparse.ArgumentParser) -> None:
    file_options.add_files(parser)
    rule_options.add_rule(parser)
    parser.add_argument(
        "--draws", type=int, help="how many draws to simulate (default: a second or two's worth)"
    )
    rule_options.add_seed(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    contest, _, losses = file_options.scored_contest(options)
    lotteries, experts = losses.shape
    rule = rule_options.rule_from(options, lotteries, experts)
    cost = rule.draw_cost(lotteries, experts)
    draws = affordable(50_000_000, cost, 1000, 200_000) if options.draws is None else options.draws
    limits.check_simulation(draws, cost, "draws")
    with progress_bar("Drawing") as progress:
        odds = estimate_odds(
            rule.play_unobserved, losses, Simulation(options.seed), draws, progress
        )
    if options.json:
        print_json(
            {
                "mechanism": rule.name,
                "truthfulness": rule.truthfulness.value,
                "draws": draws,
                "edge": odds.edge,
                "odds": dict(zip(contest.experts, odds.chances.tolist(), strict=True)),
                "odds_se": dict(zip(contest.experts, odds.errors.tolist(), strict=True)),
            }
        )
        return
    say(f"{rule.label()}: {experts:,} experts, {lotteries:,} lotteries, {draws:,} draws.")
    means = losses.sum(axis=0) / max(1, lotteries) / WORST
    rows = [
        (
            contest.experts[index],
            f"{odds.chances[index]:.3%}",
            f"{odds.errors[index]:.3%}",
            f"{means[index]:.5f}",
        )
        for index in np.lexsort((means, -odds.chances))
    ]
    print_table(["Expert", "Odds", "Error", "Mean loss"], rows)
    if odds.edge is None:
        say("All experts are equal, so there is no edge to have.")
    else:
        say(f"Edge: {odds.edge:.2f} (0 is a raffle, and 1 always picks the best).")
