import argparse

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.lab.audit import MOST_CELLS, Chances, Situation, audit
from tournament.commands import rule_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say
from tournament.commands.plotting import add_plot_option, write_plot


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError("give numbers joined by commas, such as 0.6,0.8") from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With no other events given, you lost one event outright before this one, and will win "
        "one outright after it."
    )
    rule_options.add_rule(parser)
    parser.add_argument("--belief", type=float, default=0.7, help="default: 0.7")
    parser.add_argument(
        "--rivals", type=_numbers, default=(0.2, 0.8), help="their reports (default: 0.2,0.8)"
    )
    for name, when in (("--before", "an earlier"), ("--after", "a later")):
        parser.add_argument(
            name,
            type=_numbers,
            action="append",
            default=[],
            metavar="LOSSES",
            help=f"{when} event: your loss, then each rival's; repeat it for more",
        )
    parser.add_argument(
        "--level-events",
        type=rule_options.whole,
        default=0,
        metavar="N",
        help="add N earlier events on which everyone lost 0.25",
    )
    parser.add_argument("--draws", type=int, help="for each report, where it has to simulate")
    rule_options.add_seed(parser)
    add_plot_option(parser)
    add_json_option(parser)


def _situation(options: argparse.Namespace) -> Situation:
    rivals = len(options.rivals)
    before, after = options.before, options.after
    if not (before or after):
        before, after = [(1.0,) + (0.0,) * rivals], [(0.0,) + (1.0,) * rivals]
    if options.level_events > MOST_CELLS:
        raise InvalidInput(f"An audit takes at most {MOST_CELLS:,} expert-event pairs.")
    level = [(0.25,) * (rivals + 1)] * options.level_events
    return Situation(options.rivals, (*level, *before), tuple(after))


def run(options: argparse.Namespace) -> None:
    situation, belief = _situation(options), options.belief
    rule = rule_options.rule_from(options, *situation.losses(belief, "yes").shape)
    with progress_bar("Auditing") as progress:
        result = audit(Chances(rule, situation, options.seed, options.draws), belief, progress)
    write_plot(options.plot, "audit_figure", rule.label(), belief, result)
    if options.json:
        about = {"mechanism": rule.name, "belief": belief, "lie_pays": result.gain > 0}
        print_json(
            about | {name: np.asarray(value).tolist() for name, value in vars(result).items()}
        )
        return
    say(f"{rule.label()}, by {result.method}.")
    marks = {result.best_report: "best", belief: "belief" if result.gain else "belief, best"}
    rows = [
        (marks.get(report, ""), f"{report:.1%}", f"{chance:.5%}", f"{error:.5%}" if error else "")
        for report, chance, error in zip(result.reports, result.chances, result.errors, strict=True)
        if report in marks or round(report * 1000) % 100 == 0
    ]
    print_table(["", "Report", "Chance of winning", "Error" * bool(result.errors.any())], rows)
    if result.gain:
        say(
            f"A lie pays: reporting {result.best_report:.1%} on a belief of {belief:.1%} adds "
            f"{result.gain * 100:.3g} percentage points."
        )
    else:
        say("No lie was found to pay: the honest report is best.")
