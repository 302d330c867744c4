import argparse
from collections import Counter
from typing import Any, get_args

import numpy as np

from forecasting.batches import affordable
from forecasting.errors import InvalidInput
from forecasting.lab.simulation import STRATEGIES, Estimate, Experiment, Report
from forecasting.lab.worlds import SKILL_IN_WORDS, WorldKind
from tournament.commands import rule_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say
from tournament.commands.plotting import add_plot_option, write_plot

_ROWS = {
    "belief_regret": "Belief regret",
    "reported_regret": "Reported regret",
    "leader_changes": "Changes of leader",
    "lead_pack": "Experts in the lead pack at the end",
}


def _followers(text: str) -> tuple[str, int]:
    strategy, _, count = text.partition("=")
    return strategy, rule_options.whole(count or "1")


def configure(parser: argparse.ArgumentParser) -> None:
    rule_options.add_rule(parser)
    parser.add_argument("--experts", type=rule_options.whole, default=20, help="default: 20")
    parser.add_argument("--events", type=rule_options.whole, default=100, help="default: 100")
    parser.add_argument("--world", choices=get_args(WorldKind), default="steady")
    parser.add_argument(
        "--strategy",
        type=_followers,
        action="append",
        default=[],
        metavar="NAME[=COUNT]",
        help=f"{', '.join(STRATEGIES)}; the rest are honest",
    )
    parser.add_argument("--runs", type=int, help="how many seasons (default: a few seconds' worth)")
    rule_options.add_seed(parser)
    add_plot_option(parser)
    add_json_option(parser)


def _field(options: argparse.Namespace) -> dict[str, int]:
    field: Counter[str] = Counter()
    for strategy, count in options.strategy:
        field[strategy] += count
    if field.total() > options.experts:
        raise InvalidInput(
            f"The strategies take {field.total()} experts, but --experts is {options.experts}."
        )
    return dict(Counter(honest=options.experts - field.total()) + field)


def _interval(estimate: Estimate | None, index: int = -1) -> dict[str, float] | None:
    if estimate is None:
        return None
    mean, margin = (float(np.atleast_1d(each)[index]) for each in (estimate.mean, estimate.margin))
    return {"mean": mean, "margin": margin}


def _figures(experiment: Experiment, report: Report) -> dict[str, Any]:
    return {
        **{name: _interval(getattr(report, name)) for name in _ROWS},
        "wins": {name: _interval(report.wins, at) for at, name in enumerate(experiment.field)},
        "best_expert_wins": _interval(report.best_expert_wins),
        "best_response_boldness": report.response,
    }


def run(options: argparse.Namespace) -> None:
    rule = rule_options.rule_from(options, options.events, options.experts)
    experiment = Experiment(rule, options.world, options.events, _field(options), options.seed)
    runs = options.runs
    if runs is None:
        runs = affordable(30_000_000, experiment.run_cost, 10, 10_000)
    with progress_bar("Simulating") as progress:
        report = experiment.run(runs, progress)
    write_plot(options.plot, "simulation_figure", experiment, report)
    figures = _figures(experiment, report)
    if options.json:
        about = {"mechanism": rule.name, "truthfulness": rule.truthfulness.value, "runs": runs}
        print_json(about | {"worlds": report.worlds, "field": experiment.field} | figures)
        return
    say(f"{rule.label()}: {runs:,} seasons in {report.worlds} {options.world} worlds.")
    say(SKILL_IN_WORDS)
    rows = [(words, figures[name], ".2f") for name, words in _ROWS.items() if figures[name]]
    rows.append(("Final draw won by the best expert", figures["best_expert_wins"], ".2%"))
    rows += [(f"  by one {name} entrant", each, ".2%") for name, each in figures["wins"].items()]
    print_table(
        ["", "Mean", "95% interval"],
        [(words, f"{it['mean']:{form}}", f"± {it['margin']:{form}}") for words, it, form in rows],
    )
    if report.response == 1:
        say("No lie was found to pay, so the best response is honest.")
    elif report.response is not None:
        say(f"The best response multiplies the log-odds of its beliefs by {report.response:g}.")
