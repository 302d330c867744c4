"""The options that name the files of a contest, and say how to read them."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from forecasting.errors import InvalidInput
from forecasting.files.contest import Contest, read_contest
from forecasting.files.layout import Layout, Shape
from forecasting.files.numbers import Scale
from forecasting.files.reading import BadFile, Reading
from forecasting.files.rows import Upload
from forecasting.files.times import DateOrder
from forecasting.units import Ints
from tournament.commands.output import note

_OF_EACH_FILE = {
    "column": ("ROLE=HEADER", "what a column holds, such as expert=Name"),
    "ignore": ("HEADER", "a column to leave out; or FIRST..LAST, or a pattern with *"),
    "row": ("ROLE=ROWS", "header, outcome, keep, replace or ignore, as in ignore=5,9-12"),
    "sheet": ("NAME", "the sheet of a workbook"),
    "encoding": ("NAME", "such as utf-8 or cp1250"),
}


class _Setting(argparse.Action):
    """Keeps the settings in the order given, for `Layout.told`."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        setting = (self.option_strings[0].removeprefix("--"), value or "")
        options.settings = [*options.settings, setting]


def _add(group: Any, option: str, **details: Any) -> None:
    group.add_argument(f"--{option}", action=_Setting, dest="settings", default=[], **details)


def add_table_options(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("how to read the file, where it does not say")
    for option, (value, meaning) in _OF_EACH_FILE.items():
        _add(group, option, metavar=value, help=meaning)
    _add(group, "ignore-rest", nargs=0, help="leave out each column that has no role")
    return group


def add_files(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "events",
        type=Path,
        nargs="?" if optional else None,
        help="the events; with --layout, it can be a lone sheet of forecasts",
    )
    parser.add_argument("forecasts", type=Path, nargs="?", help="the forecasts")
    group = add_table_options(parser)
    _add(group, "layout", choices=get_args(Shape)[1:])
    _add(group, "only", metavar="FIRST..LAST", help="the columns of forecasts in a wide sheet")
    _add(group, "in-order", nargs=0, help="match events by position, not by name")
    _add(
        group, "updates", nargs=0, help="of rows with one expert, event and time, the later counts"
    )
    _add(group, "expert", metavar="NAME", help="who made the forecasts, if no column says")
    _add(group, "blank", metavar="VALUE", help="a value that means no forecast")
    _add(group, "scale", choices=get_args(Scale)[1:], help="whether 1 is 100%% or 1%%")
    _add(group, "dates", choices=get_args(DateOrder)[1:], help="day first or month first")
    _add(
        group,
        "zone",
        metavar="NAME",
        help="of times that name none (default: as before, or UTC)",
    )
    group = parser.add_argument_group("the same, for the events file alone")
    for option, (value, _) in _OF_EACH_FILE.items():
        _add(group, f"events-{option}", metavar=value)


def layout_from(options: argparse.Namespace) -> Layout:
    layout = Layout()
    for option, value in options.settings:
        if not option.startswith("events-"):
            layout = layout.told(option, value)
    return layout


def _events_layout(options: argparse.Namespace, layout: Layout) -> Layout:
    for option, value in options.settings:
        if option.startswith("events-"):
            layout = layout.told(option.removeprefix("events-"), value)
    return layout


def layouts_from(options: argparse.Namespace) -> tuple[Layout, Layout]:
    """For the forecasts and for the events. Of a lone file, every option speaks."""
    layout = layout_from(options)
    return layout, _events_layout(options, layout.for_events() if options.forecasts else layout)


def print_readings(readings: Iterable[Reading]) -> None:
    for reading in readings:
        for line in reading.lines():
            note(line)


@contextmanager
def showing_readings() -> Iterator[None]:
    try:
        yield
    except BadFile as refusal:
        print_readings(reading for reading in refusal.readings if reading.columns)
        raise


def contest_from(options: argparse.Namespace) -> Contest:
    """Prints what each part of the files was taken for."""
    (layout, for_events), first = layouts_from(options), Upload.from_path(options.events)
    with showing_readings():
        if options.forecasts:
            contest = read_contest(first, Upload.from_path(options.forecasts), layout, for_events)
        elif layout.shape != "auto":
            contest = read_contest(None, first, layout)
        else:
            contest = read_contest(first, None, events_layout=for_events)
    print_readings(contest.readings)
    return contest


def scored_contest(
    options: argparse.Namespace, *, by_last_forecast: bool = False
) -> tuple[Contest, list[int], Ints]:
    if not options.forecasts and layout_from(options).shape == "auto":
        raise InvalidInput(
            "Give the forecasts too, or say with --layout that the one file holds them."
        )
    contest = contest_from(options)
    if by_last_forecast and any(event.is_averaged for event in contest.events):
        note("Its tournament had average scoring, but this takes each expert's last forecast.")
        contest = contest.without_scoring()
    if not contest.experts:
        raise InvalidInput(f"{(options.forecasts or options.events).name} holds no forecasts.")
    if unresolved := sum(event.outcome is None for event in contest.events):
        note(
            f"Left out, as they have no outcome: {unresolved:,} of {len(contest.events):,} events."
        )
    trials, losses = contest.trials()
    if not trials:
        raise InvalidInput(f"{options.events.name}: no outcome was read that could be scored.")
    return contest, trials, losses
