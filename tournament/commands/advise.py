import argparse

from forecasting.lab.advice import advise
from tournament.commands import rule_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--experts", type=rule_options.whole, required=True)
    parser.add_argument("--events", type=rule_options.whole, required=True)
    rule_options.add_seed(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    with progress_bar("Simulating") as progress:
        advice = advise(options.experts, options.events, options.seed, progress)
    if options.json:
        print_json(advice)
        return
    rows = [
        (
            row["rule"],
            row["guarantee"],
            f"{row['edge']:.2f} ± {row['edge_margin']:.2f}",
            *(f"{odds:.2%}" for odds in (row["best"], row["median"], row["uninformed"])),
        )
        for row in advice["rules"]
    ]
    print_table(["Rule", "Guarantee", "Edge", "Odds: best", "median", "uninformed"], rows, 2)
    say(f"An edge of 0 is a raffle, and 1 always picks the best. Assumed: {advice['assumption']}")
    say(advice["recommendation"])
