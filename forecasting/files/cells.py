"""A forecasts file of any shape, as one list of cells: who said what about which event."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.events import EVENT_HEADERS, OUTCOME_HEADERS, FileEvent, outcome_reader
from forecasting.files.layout import Layout, Shape
from forecasting.files.numbers import is_blank
from forecasting.files.probabilities import holds_numbers, read_probabilities
from forecasting.files.table import SUMMARY_WORDS, Column, Table, fold
from forecasting.files.times import time_reader
from forecasting.questions import Binary
from forecasting.units import Floats, Ints, microseconds

NO_TIME = -(2**60)
ROLES = {
    "expert": ("forecaster", "expert_id", "forecaster_id", "participant", "user", "username",
               "user_id", "name", "your_name", "email", "email_address"),
    "event": (*EVENT_HEADERS, "title"),
    "option": ("choice",),
    "probability": ("forecast", "prob", "p", "prediction", "percent"),
    "cdf": (),
    "submitted_at": ("timestamp", "time", "submitted", "created_at", "date"),
    "outcome": OUTCOME_HEADERS,
}  # fmt: skip


@dataclass
class Cells:
    """Arrays of equal length, in file order. `index` is each cell's row in the table."""

    events: list[FileEvent]
    experts: list[str]
    index: Ints
    event: Ints
    expert: Ints
    time: Ints
    probability: Floats
    notes: list[str] = field(default_factory=list)


def shape_of(table: Table, events: Sequence[FileEvent] | None, layout: Layout) -> Shape:
    if layout.shape != "auto":
        return layout.shape
    if (
        table.find("probability")
        or table.find("cdf")
        or (table.find("expert") and table.find("event"))
    ):
        return "long"
    names = _event_indexes(events or ())
    if any(fold(column.header) in names for column in table.columns) or table.find("expert"):
        return "row-per-expert"
    if table.find("event") or any(fold(value) in names for value in table.columns[0].values):
        return "row-per-event"
    raise InvalidInput(
        f"{table.name}, row {table.header_row}: there are no columns “expert”, “event” and "
        "“probability”. If it has a row for each expert or for each event, say so "
        "(--layout row-per-expert or --layout row-per-event)."
    )


def read_cells(table: Table, events: list[FileEvent] | None, layout: Layout) -> Cells:
    """Without `events`, the file's own names become binary events."""
    readers = {"long": _long, "row-per-expert": _row_per_expert, "row-per-event": _row_per_event}
    cells = readers[shape_of(table, events, layout)](table, events, layout)
    # A blank row of a wide sheet has no counterpart in a long file, so it names no expert.
    present = np.bincount(cells.expert, minlength=len(cells.experts)) > 0
    cells.experts = list(compress(cells.experts, present))
    cells.expert = (np.cumsum(present) - 1)[cells.expert]
    limits.check_size(len(cells.experts), len(cells.events))
    return cells


def _event_indexes(events: Sequence[FileEvent]) -> dict[str, int]:
    by_title: dict[str, int] = {}
    for index, event in enumerate(events):
        by_title[fold(event.title)] = -1 if fold(event.title) in by_title else index
    unique_titles = {title: index for title, index in by_title.items() if index >= 0}
    return unique_titles | {fold(event.key): index for index, event in enumerate(events)}


def _event_finder(events: Sequence[FileEvent]) -> Callable[[str], int]:
    indexes = _event_indexes(events)

    def find(name: str) -> int:
        if fold(name) not in indexes:
            raise InvalidInput(f"There is no event “{name}”." if name else "The event is missing.")
        return indexes[fold(name)]

    return find


def _events_of_rows(
    table: Table, column: Column, events: list[FileEvent] | None, layout: Layout
) -> tuple[list[FileEvent], Ints]:
    if events is None:
        outcome_of = table.cell("outcome")
        read_outcome = outcome_reader([], layout.dates)
        found: dict[str, FileEvent] = {}
        for index in np.unique(column.codes, return_index=True)[1].tolist():
            name, row, outcome = column[index], int(table.rows[index]), None
            with table.problems.at(row, "outcome"):
                outcome = read_outcome(Binary(), outcome_of(index))
            if name:
                found.setdefault(fold(name), FileEvent(row, name, name, Binary(), outcome))
        events = list(found.values())
    return events, np.array(table.parse(column, _event_finder(events), -1), dtype=np.int64)[
        column.codes
    ]


def experts_of_rows(table: Table, column: Column) -> tuple[list[str], Ints]:
    names: dict[str, tuple[int, str]] = {}

    def number(name: str) -> int:
        if not 0 < len(name) <= limits.NAME_CHARACTERS:
            raise InvalidInput(
                f"An expert needs a name of 1 to {limits.NAME_CHARACTERS} characters."
            )
        return names.setdefault(fold(name), (len(names), name))[0]

    numbers = np.array(table.parse(column, number, -1), dtype=np.int64)[column.codes]
    return [name for _, name in names.values()], numbers


def _times_of_rows(table: Table, layout: Layout) -> Ints:
    column = table.find("submitted_at")
    if column is None:
        return np.full(len(table), NO_TIME)
    moments = table.parse(column, time_reader(column.values, layout.dates), None)
    return np.array([microseconds(each) if each else NO_TIME for each in moments], dtype=np.int64)[
        column.codes
    ]


def _long(table: Table, events: list[FileEvent] | None, layout: Layout) -> Cells:
    experts, expert = experts_of_rows(table, table.need("expert"))
    events, event = _events_of_rows(table, table.need("event"), events, layout)
    cdfs = table.find("cdf")
    probability = np.full(len(table), np.nan)
    if table.find("probability") or not cdfs:
        [probability] = read_probabilities(
            table, [table.need("probability")], layout.scale, layout.blanks
        )
    given = ~np.isnan(probability)
    if cdfs:
        given |= np.array([not is_blank(text) for text in cdfs.values], dtype=bool)[cdfs.codes]
    index = np.flatnonzero(given & (event >= 0) & (expert >= 0))
    time = _times_of_rows(table, layout)
    return Cells(
        events, experts, index, event[index], expert[index], time[index], probability[index]
    )


def _value_columns(
    table: Table, layout: Layout, labels: list[Column | None], named: Callable[[str], bool]
) -> tuple[list[Column], list[str]]:
    """The columns that hold forecasts, and a note on the columns of text that were left out."""
    skipped = {*labels, *map(table.named, layout.ignore)}
    rest = [column for column in table.columns if column not in skipped]
    columns = [column for column in rest if named(column.header) or holds_numbers(column)]
    if not columns:
        raise InvalidInput(f"{table.name} has no column of forecasts.")
    seen: set[str] = set()
    for column in columns:
        if not column.header or fold(column.header) in seen:
            cause = "Each column of forecasts needs a header of its own."
            table.problems.add(table.header_row, column.header, cause)
        seen.add(fold(column.header))
    if fold(last := columns[-1].header) in SUMMARY_WORDS and not named(last):
        cause = "It seems to sum up the other columns. Leave it out (--ignore), or move it left."
        table.problems.add(table.header_row, last, cause)
    kept = set(columns)
    unread = ", ".join(f"“{column.header}”" for column in rest if column not in kept)
    return columns, [f"Left out, as they hold no numbers: {unread}."] if unread else []


def _in_order(table: Table, count: int, events: list[FileEvent]) -> Ints:
    if count != len(events):
        raise InvalidInput(f"{table.name} has forecasts of {count} events, not {len(events)}.")
    return np.arange(count)


def _row_per_expert(table: Table, events: list[FileEvent] | None, layout: Layout) -> Cells:
    known = _event_indexes(events or ())
    first = table.columns[0]
    names = table.find("expert") or (first if not first.header else None)
    labels = [names, table.find("submitted_at")]
    columns, notes = _value_columns(table, layout, labels, lambda header: fold(header) in known)
    if names:
        experts, expert = experts_of_rows(table, names)
    else:
        experts, expert = [f"Row {row}" for row in table.rows], np.arange(len(table))
        notes.append("No column names the experts, so each is called after their row.")

    if events is None:
        events = [
            FileEvent(table.header_row, each.header, each.header, Binary()) for each in columns
        ]
    if layout.in_order:
        event = _in_order(table, len(columns), events)
    else:
        known = _event_indexes(events)
        event = np.array([known.get(fold(column.header), -1) for column in columns])
        for unmatched in np.flatnonzero(event < 0):
            cause = "It names no event. Leave it out (--ignore), or match by position (--in-order)."
            table.problems.add(table.header_row, columns[unmatched].header, cause)
    grid = np.stack(read_probabilities(table, columns, layout.scale, layout.blanks), axis=1)
    index, place = np.nonzero(~np.isnan(grid) & (event >= 0) & (expert >= 0)[:, None])
    time = _times_of_rows(table, layout)
    return Cells(
        events, experts, index, event[place], expert[index], time[index], grid[index, place], notes
    )


def _row_per_event(table: Table, events: list[FileEvent] | None, layout: Layout) -> Cells:
    names = table.find("event") or table.columns[0]
    outcomes = table.find("outcome")
    columns, notes = _value_columns(table, layout, [names, outcomes], lambda header: False)
    if events is None and not outcomes:
        for column in columns:
            # Read as an expert, a column of outcomes would be a perfect one.
            if column is columns[-1] and all(re.fullmatch("[01]?", text) for text in column.values):
                cause = (
                    f"Is this the outcome? Say so (--column outcome={column.header}), or move it."
                )
                table.problems.add(table.header_row, column.header, cause)
    if events and layout.in_order:
        event = _in_order(table, len(table), events)
    else:
        events, event = _events_of_rows(table, names, events, layout)
    grid = np.stack(read_probabilities(table, columns, layout.scale, layout.blanks), axis=1)
    index, expert = np.nonzero(~np.isnan(grid) & (event >= 0)[:, None])
    experts, time = [column.header for column in columns], np.full(len(index), NO_TIME)
    return Cells(events, experts, index, event[index], expert, time, grid[index, expert], notes)
