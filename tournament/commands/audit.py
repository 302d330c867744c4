import argparse
from dataclasses import asdict

import numpy as np

from forecasting.blind import USUAL_SHARE
from forecasting.errors import InvalidInput
from forecasting.lab.audit import MOST_CELLS, Chances, Situation, audit
from forecasting.lab.contests import among, final_pool, yes_or_no_events
from forecasting.lab.copier import copier_in_files
from forecasting.lab.lies import SAMPLES, hindsight_lies
from forecasting.rules import DEFAULT_FINAL_RULE, DEFAULT_RULE
from forecasting.rules.market import Market
from forecasting.units import CERTAIN
from tournament.commands import file_options, rule_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say
from tournament.commands.plotting import add_plot_option, write_plot

_WITHOUT_FILES = ["belief", "rivals", "before", "after", "level_events", "draws", "plot"]


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError("give numbers joined by commas, such as 0.6,0.8") from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With files, it measures how much a lie could have gained on that contest. Without, it "
        "tries every report on one made-up event; unless you give other events, you lost one "
        "outright before it, and will win one outright after it. The rule is market with files, "
        "and fpl-elf without."
    )
    file_options.add_files(parser, optional=True)
    rule_options.add_rule(parser, default=None)
    parser.add_argument(
        "--samples", type=int, help=f"with files: how many forecasts to try (default: {SAMPLES})"
    )
    rule_options.add_paid_places(parser)
    parser.add_argument(
        "--copier",
        action="store_true",
        default=None,
        help="with files: what an account that copies a live price would have earned",
    )
    parser.add_argument(
        "--blind-share",
        type=rule_options.whole,
        metavar="PERCENT",
        help=f"with --copier: the blind share to set beside none (default: {USUAL_SHARE})",
    )
    made_up = parser.add_argument_group("without files")
    made_up.add_argument("--belief", type=float, help="default: 0.7")
    made_up.add_argument("--rivals", type=_numbers, help="their reports (default: 0.2,0.8)")
    for name, when in (("--before", "an earlier"), ("--after", "a later")):
        made_up.add_argument(
            name,
            type=_numbers,
            action="append",
            metavar="LOSSES",
            help=f"{when} event: your loss, then each rival's; repeat it for more",
        )
    made_up.add_argument(
        "--level-events",
        type=rule_options.whole,
        metavar="N",
        help="add N earlier events on which everyone lost 0.25",
    )
    made_up.add_argument("--draws", type=int, help="for each report, where it has to simulate")
    add_plot_option(made_up)
    rule_options.add_seed(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    if options.events:
        _refuse(options, _WITHOUT_FILES, "without")
        options.mechanism = options.mechanism or DEFAULT_FINAL_RULE
        _audit_contest(options)
    else:
        _refuse(options, ["samples", "paid_places", "copier", "blind_share"], "with")
        options.mechanism = options.mechanism or DEFAULT_RULE
        _audit_situation(options)


def _refuse(options: argparse.Namespace, names: list[str], needs: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InvalidInput(f"--{name.replace('_', '-')} applies only {needs} files.")


def _audit_contest(options: argparse.Namespace) -> None:
    if options.blind_share is not None and not (options.copier and options.blind_share <= 100):
        raise InvalidInput("--blind-share goes with --copier, and is from 0 to 100.")
    contest, trials, losses = file_options.scored_contest(options, by_last_forecast=True)
    losses = among(final_pool(contest), losses)
    rule = rule_options.rule_from(options, len(contest.counting()), losses.shape[1])
    if not isinstance(rule, Market):
        raise InvalidInput(
            f"Lies on a whole contest are measured for market and wsu. {rule.title} is "
            f"{rule.truthfulness.value}: leave out the files to audit it on one event."
        )
    places, found, lines = options.paid_places or 0, {}, []
    asked = yes_or_no_events(contest, trials)
    with progress_bar("Auditing") as progress:
        lies = hindsight_lies(rule, losses, asked, options.seed, progress, options.samples, places)
    if lies:
        found, lines = asdict(lies), [lies.sentence()]
    elif not options.copier:
        raise InvalidInput("An audit needs a forecast on a yes-or-no event that was resolved.")
    if options.copier:
        share = USUAL_SHARE if options.blind_share is None else options.blind_share
        for name, blind in (("copier", 0), ("copier_with_blind_part", share)):
            copier = copier_in_files(contest, trials, losses, rule, blind, places)
            found[name] = {"blind_share": blind, **asdict(copier)}
            lines.append(f"Live, with a blind share of {blind}%: {copier.sentence()}")
    if options.json:
        print_json(
            {"mechanism": rule.name, **rule.stated_parameters, "paid_places": places} | found
        )
    else:
        label = rule_options.label_of(rule, places)
        say("\n".join([f"{label}, with a stake of {rule.stake / CERTAIN:g}.", *lines]))


def _situation(options: argparse.Namespace) -> Situation:
    rivals, level_events = options.rivals or (0.2, 0.8), options.level_events or 0
    before, after = options.before or [], options.after or []
    if not (before or after):
        before, after = [(1.0,) + (0.0,) * len(rivals)], [(0.0,) + (1.0,) * len(rivals)]
    if level_events > MOST_CELLS:
        raise InvalidInput(f"An audit takes at most {MOST_CELLS:,} expert-event pairs.")
    level = [(0.25,) * (len(rivals) + 1)] * level_events
    return Situation(rivals, (*level, *before), tuple(after))


def _audit_situation(options: argparse.Namespace) -> None:
    situation, belief = _situation(options), 0.7 if options.belief is None else options.belief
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
