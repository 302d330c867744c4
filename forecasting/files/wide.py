"""Wide sheets: a row for each expert and a column for each event, or the other way round."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files import oddities, roles
from forecasting.files.cells import Cells, events_of_rows, rows_by_event, with_facts_of_rows
from forecasting.files.columns import Column
from forecasting.files.events import EventNames, FileEvent
from forecasting.files.numbers import probability_number
from forecasting.files.people import Person, fields_of, find_people, people_of_rows
from forecasting.files.reading import answer
from forecasting.files.table import Table
from forecasting.files.text import fold, listed
from forecasting.language import gettext
from forecasting.questions import Binary
from forecasting.units import Ints

EXPERT_ROW_ROLES = ("email", "expert", "submitted_at", "forecast", "field")
EVENT_ROW_ROLES = ("event", "title", "outcome", "closes_at", "submitted_at", "forecast")
# What Google's and Microsoft's forms add to a download, beside the answers.
_OF_A_FORM = re.compile(r"id|last modified time|score|total (score|points)|points - .*")


def is_number(text: str) -> bool:
    try:
        probability_number(text)
    except InvalidInput:
        return False
    return True


def _holds_numbers(column: Column) -> bool:
    return any(is_number(text) or roles.is_error(text) for text in column.examples)


def _could_be_forecasts(table: Table, column: Column) -> bool:
    """Most of its values are probabilities."""
    texts = [
        text
        for text in column.examples
        if text not in table.layout.blanks and not roles.is_error(text)
    ]
    fitting = sum(is_number(text) and -1 <= probability_number(text) <= 100 for text in texts)
    return fitting >= len(texts) / 2


def _take_forecasts(table: Table, are_named: bool) -> list[Column]:
    """Gives the role `forecast` to the columns of numbers, or to those that the user chose."""
    for name in table.layout.only:
        if not (columns := roles.columns_named(table, name)):
            raise roles.no_column(table, name)
        for column in columns:
            if not column.role:
                column.role, column.is_chosen = "forecast", True
    for column in table.with_role(""):
        if _OF_A_FORM.fullmatch(fold(column.header)):
            column.role = "ignore"
        elif not (are_named or table.layout.only) and _holds_numbers(column):
            if _could_be_forecasts(table, column):
                column.role = "forecast"
            elif not table.layout.ignore_rest:
                roles.ask_about(table, column, "holds some numbers", ["forecast"])
    if not (columns := table.with_role("forecast")):
        table.problems.raise_any()
        raise InvalidInput(gettext("%(file)s has no column of forecasts.") % {"file": table.name})
    return columns


def _ask_for_headers(table: Table, columns: Sequence[Column]) -> None:
    uses = Counter(fold(column.header) for column in columns)
    if nameless := [each for each in columns if not each.header or uses[fold(each.header)] > 1]:
        cause = f"Each column of forecasts needs a header of its own: see {listed(nameless)}."
        table.problems.ask(cause, *(roles.leave_out(column) for column in nameless[:3]))


def row_per_expert(table: Table, listed_events: list[FileEvent] | None) -> Cells:
    names = EventNames(listed_events or ())
    by_name = bool(listed_events) and not table.layout.in_order
    for column in table.with_role("") if by_name and not table.layout.only else ():
        if column.header in names:
            column.role = "forecast"
    roles.assign(table, EXPERT_ROW_ROLES[:3])
    by_name = by_name and bool(table.with_role("forecast"))
    find_people(table)
    _find_names(table, by_name)
    columns = _take_forecasts(table, by_name)
    if listed_events and table.layout.in_order:
        events, event_of = listed_events, _in_order(table, len(columns), listed_events)
    elif listed_events:
        events, event_of = listed_events, _match_columns(table, columns, listed_events)
    else:
        _ask_for_headers(table, columns)
        limits.check_size(0, len(columns))
        events = [
            FileEvent(table.header_row, each.header, each.header, Binary()) for each in columns
        ]
        event_of = np.arange(len(columns))
    if not by_name:
        oddities.ask_about_event_columns(table, columns)
    roles.refuse_errors(table)
    table.problems.raise_any()

    who = table.find("expert") or table.find("email")
    if who:
        people, by_row = people_of_rows(table)
    else:
        by_row, fields = np.arange(len(table)), fields_of(table, range(len(table)))
        people = [Person(f"Row {table.rows[index]}", "", fields[index]) for index in by_row]
        table.note("No column names the experts, so each is called after their row.")
    events, is_expert = oddities.sort_out_rows(table, who, columns, list(events), event_of)
    all_places = np.array([column.place for column in columns])
    if who:
        nameless = np.flatnonzero((by_row < 0) & is_expert)
        holds_any = table.is_filled[table.cells[nameless][:, all_places]].any(axis=1)
        roles.ask_about_blanks(table, who, nameless[holds_any].tolist())
    table.problems.raise_any()
    places = [all_places[found] for found in rows_by_event(event_of, len(events))]
    rows = [np.flatnonzero(is_expert & (by_row >= 0))] * len(events)
    return Cells(table, events, people, rows, places, by_row)


def _find_names(table: Table, are_events_named: bool) -> None:
    """Where no header says so: a first column that differs in each row. Of others, it asks."""
    possible = []
    for column in [] if table.find("expert") or table.find("email") else table.unread:
        is_first = column is table.columns[0]
        is_varied = len(column.distinct) > len(table) / 2 and column.is_filled.mean() > 0.8
        is_other = roles.holds_times(column) or roles.holds_addresses(column) or column.key == "id"
        is_other |= _holds_numbers(column) and not (is_first and are_events_named)
        could_name = is_varied and not is_other
        # R and pandas write their row names with no header.
        if is_first and (not column.header or (could_name and len(column.distinct) == len(table))):
            column.role = "expert"
            return
        possible += [column] * could_name
    if possible:
        answers = [roles.it_is(column, "expert") for column in possible[:12]]
        question = f"{listed(possible)} could name the experts."
        table.problems.ask(question, *answers, roles.leave_out(*possible))


def _match_columns(table: Table, columns: list[Column], events: list[FileEvent]) -> Ints:
    names = EventNames(events)
    event_of = {each: names.place(each.header) for each in columns if each.header in names}
    uses = Counter(event_of.values())
    strays = [column for column in columns if column not in event_of]
    for column in [] if table.layout.only else table.unread:
        # As in "rain (revised)". Any other matters only if some event is still without a column.
        is_variant = re.sub(r"\(.*\)$|[._ ]\w+$", "", column.header[:500]) in names
        could_matter = is_variant or len(uses) < len(events)
        if could_matter and column.examples and _could_be_forecasts(table, column):
            strays.append(column)
    by_position = answer("Match the columns to the events by position", "in-order")
    if strays:
        answers = [roles.leave_out(*strays)] if event_of else []
        question = gettext("No event is named by %(columns)s.") % {"columns": listed(strays)}
        table.problems.ask(question, *answers, by_position)
    elif repeats := [column for column, event in event_of.items() if uses[event] > 1]:
        answers = [roles.leave_out(column) for column in repeats[:4]]
        table.problems.ask(f"{listed(repeats)} repeat an event.", *answers, by_position)
    return np.array([event_of.get(column, -1) for column in columns], dtype=np.int64)


def row_per_event(table: Table, listed_events: list[FileEvent] | None) -> Cells:
    roles.assign(table, EVENT_ROW_ROLES[:4])
    if not table.find("event") and not table.columns[0].role:
        table.columns[0].role = "event"
    names = roles.need(table, "event")
    columns = _take_forecasts(table, False)
    places = np.array([column.place for column in columns])
    _ask_for_headers(table, columns)
    roles.ask_about_totals(table, names, EventNames(listed_events or ()))
    roles.refuse_errors(table)
    table.problems.raise_any()

    if listed_events and table.layout.in_order:
        event_of_row = _in_order(table, len(table), listed_events)
        events = with_facts_of_rows(table, listed_events, event_of_row)
    else:
        holds_any = np.count_nonzero(table.is_filled[table.cells[:, places]], axis=1) > 0
        events, event_of_row = events_of_rows(table, names, listed_events, holds_any)
    oddities.ask_about_expert_columns(table, events, event_of_row)
    people = [Person(column.header) for column in columns]
    rows, by_row = rows_by_event(event_of_row, len(events)), np.zeros(len(table), dtype=np.int64)
    return Cells(table, events, people, rows, [places] * len(events), by_row)


def _in_order(table: Table, count: int, events: Sequence[FileEvent]) -> Ints:
    if count != len(events):
        raise InvalidInput(f"{table.name} has forecasts of {count} events, not {len(events)}.")
    table.note("Its forecasts are matched to the events by position.")
    return np.arange(count)
