import argparse

from forecasting.lab.advice import advise, times_even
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
            f"{row['edge']:z.2f} ± {row['edge_margin']:.2f}",
            times_even(row["best"], options.experts, row["best_margin"]),
            times_even(row["median"], options.experts),
            times_even(row["uninformed"], options.experts),
        )
        for row in advice["rules"]
    ]
    print_table(["Rule", "Guarantee", "Edge", "Best entrant", "Middle", "Always 50%"], rows, 2)
    say(f"Chances, or shares of the purse, are multiples of an even 1 in {options.experts:,}.")
    say(f"An edge of 0 is a raffle, and 1 always picks the best. Assumed: {advice['assumption']}")
    say(advice["recommendation"])
