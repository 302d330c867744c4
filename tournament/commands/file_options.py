"""The options that name the files of a contest, and say how to read them."""

import argparse
from pathlib import Path
from typing import get_args

from forecasting.errors import InvalidInput
from forecasting.files.contest import Contest, read_contest
from forecasting.files.layout import Layout, Shape
from forecasting.files.numbers import Scale
from forecasting.files.rows import Upload
from forecasting.files.times import DateOrder
from forecasting.units import Ints
from tournament.commands.output import note


def _assignment(text: str) -> tuple[str, str]:
    role, equals, header = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as ROLE=HEADER, such as expert=Name")
    return role, header


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "events", type=Path, help="the events; with --layout, it can be a lone sheet of forecasts"
    )
    parser.add_argument("forecasts", type=Path, nargs="?", help="the forecasts")
    group = parser.add_argument_group("how to read the forecasts, where the file does not say")
    group.add_argument("--layout", choices=get_args(Shape)[1:])
    group.add_argument(
        "--column",
        type=_assignment,
        action="append",
        default=[],
        metavar="ROLE=HEADER",
        help="which column holds expert, event, option, probability, submitted_at or outcome",
    )
    group.add_argument(
        "--ignore", action="append", default=[], metavar="HEADER", help="a column to leave out"
    )
    group.add_argument(
        "--in-order", action="store_true", help="match events by position, not by name"
    )
    group.add_argument(
        "--blank",
        action="append",
        default=[],
        metavar="VALUE",
        help="a value that means no forecast",
    )
    group.add_argument("--scale", choices=get_args(Scale)[1:], default="auto")
    group.add_argument(
        "--dates", choices=get_args(DateOrder)[1:], default="auto", help="day first or month first"
    )


def contest_from(options: argparse.Namespace) -> Contest:
    layout = Layout(
        options.layout or "auto",
        dict(options.column),
        tuple(options.ignore),
        options.in_order,
        tuple(options.blank),
        options.scale,
        options.dates,
    )
    first = Upload.from_path(options.events)
    if options.forecasts:
        contest = read_contest(first, Upload.from_path(options.forecasts), layout)
    else:
        contest = (
            read_contest(None, first, layout)
            if options.layout
            else read_contest(first, None, layout)
        )
    for remark in contest.notes:
        note(remark)
    return contest


def scored_contest(options: argparse.Namespace) -> tuple[Contest, list[int], Ints]:
    if not (options.forecasts or options.layout):
        raise InvalidInput(
            "Give the forecasts too, or say with --layout that the one file holds them."
        )
    contest = contest_from(options)
    if not contest.experts:
        raise InvalidInput(f"{(options.forecasts or options.events).name} holds no forecasts.")
    if unresolved := sum(event.outcome is None for event in contest.events):
        note(
            f"Left out, as they have no outcome: {unresolved:,} of {len(contest.events):,} events."
        )
    return contest, *contest.lotteries()
