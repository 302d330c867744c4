"""A forecasts file's shape, and the long one: a row for each forecast, option or quantile."""

import numpy as np

from forecasting.files import roles, wide
from forecasting.files.cells import Cells, events_of_rows, rows_by_event
from forecasting.files.columns import Column, groups
from forecasting.files.events import (
    CLOSE_HEADERS,
    EVENT_HEADERS,
    EVENTS,
    OUTCOME_HEADERS,
    TITLE_HEADERS,
    TRUTHS,
    EventNames,
    FileEvent,
)
from forecasting.files.headers import Kind, Sample
from forecasting.files.people import (
    EMAIL_HEADERS,
    EXPERT_HEADERS,
    Person,
    find_people,
    people_of_rows,
)
from forecasting.files.reading import SHAPES, answer, words
from forecasting.files.table import Table
from forecasting.files.text import fold, listed, quoted
from forecasting.files.updates import question_updates
from forecasting.language import gettext
from forecasting.questions import Continuous
from forecasting.units import Bools, Ints

_ROLES = {
    "entry": (),
    "email": EMAIL_HEADERS,
    "expert": EXPERT_HEADERS,
    "event": (*EVENT_HEADERS[:-2], *TITLE_HEADERS, "title", *EVENT_HEADERS[-2:]),
    "title": TITLE_HEADERS,
    "option": ("choice",),
    "probability": ("forecast", "prob", "p", "prediction", "percent"),
    "quantile": ("output_type_id",),
    "value": (),
    "output_type": (),
    "cdf": (),
    "curve": (),
    "submitted_at": ("timestamp", "completion_time", "time", "submitted", "created_at", "date"),
    "closes_at": CLOSE_HEADERS,
    "outcome": OUTCOME_HEADERS,
    "forecast": (),
    "field": (),
}
_LONG_ROLES = [role for role in _ROLES if role not in ("forecast", "field")]
_STATING = ("probability", "value", "cdf", "curve")


def _fits(sample: Sample) -> bool:
    """It has numbers, under some header that an events file would not have."""
    is_foreign = any(cell.strip() and not EVENTS.roles_in([cell]) for cell in sample[0])
    return is_foreign and any(wide.is_number(cell) for row in sample[1:] for cell in row)


FORECASTS = Kind("forecasts", _ROLES, _fits)


def read_cells(table: Table, events: list[FileEvent] | None) -> Cells:
    """Without `events`, the file's own names become yes-or-no events."""
    table.reading.shape = shape = _shape_of(table, EventNames(events or ()))
    read, possible = {
        "long": (_long, [*_LONG_ROLES, "field"]),
        "row-per-expert": (wide.row_per_expert, wide.EXPERT_ROW_ROLES),
        "row-per-event": (wide.row_per_event, wide.EVENT_ROW_ROLES),
    }[shape]
    table.reading.roles = list(possible)
    for column in table.columns:
        if column.role not in ("", "ignore", *possible):
            what = words(column.role)
            cause = f"With {SHAPES[shape]}, {column} cannot hold {what}."
            table.problems.ask(cause, roles.leave_out(column))
    table.problems.raise_any()
    question_updates(cells := read(table, events))
    if shape == "long":
        _question_the_rest(table, roles.need(table, "event"), cells.events)
    return cells


def _shape_of(table: Table, names: EventNames) -> str:
    if table.layout.shape != "auto":
        return table.layout.shape

    def has(*wanted: str) -> bool:
        return any(
            column.key != "id" or column.is_chosen
            for role in wanted
            for column in (*table.with_role(role), *roles.candidates(table, role))
        )

    across = sum(column.header in names for column in table.columns)
    if has(*_STATING) and (has("event") or not across):
        return "long"
    if across:
        return "row-per-expert"
    if has("expert", "email"):
        return "long" if has("event") else "row-per-expert"
    if has("event") or any(name in names for name in table.columns[0].values):
        return "row-per-event"
    answers = (answer(f"It has {rows}", "layout", shape) for shape, rows in SHAPES.items())
    table.problems.ask(gettext("Its headers do not say what a row is."), *answers)
    raise table.problems.refusal()


def _long(table: Table, events: list[FileEvent] | None) -> Cells:
    roles.assign(table, _LONG_ROLES)
    find_people(table)
    stating = [column for role in _STATING if (column := table.find(role))]
    stating = stating or [roles.need(table, "probability")]
    names = roles.need(table, "event")
    who = table.find("expert") or table.find("email") or table.find("entry")
    if not (who or table.layout.expert):
        stem = table.name.partition(".")[0]
        who = roles.need(table, "expert", answer(f"All are by {quoted(stem)}", "expert", stem))
    _ask_which_names_events(table, names, events)
    roles.refuse_errors(table)
    table.problems.raise_any()

    holds_any = np.any([column.is_filled for column in stating], axis=0) & _is_scorable(table)
    people, by_row = [Person(table.layout.expert)], np.zeros(len(table), dtype=np.int64)
    if who:
        people, by_row = people_of_rows(table)
        roles.ask_about_blanks(table, who, np.flatnonzero((by_row < 0) & holds_any).tolist())
    events, event_of_row = events_of_rows(table, names, events, holds_any)
    rows = rows_by_event(np.where(holds_any & (by_row >= 0), event_of_row, -1), len(events))
    _refuse_misplaced(table, stating, events, rows)
    places = [np.array([stating[0].place])] * len(events)
    return Cells(table, events, people, rows, places, by_row)


def _ask_which_names_events(table: Table, column: Column, events: list[FileEvent] | None) -> None:
    names = EventNames(events or ())
    if events and not any(name in names for name in column.values):
        for other in table.columns:
            if other.role in ("", "title") and all(
                name in names for name in other.examples or [""]
            ):
                question = f"{column} names none of the events, but {other} does."
                table.problems.ask(question, roles.it_is(other, "event"))


def _refuse_misplaced(
    table: Table, stating: list[Column], events: list[FileEvent], rows: list[Ints]
) -> None:
    """A row whose probability was typed under `value` would otherwise pass for a blank."""
    is_blank = ~stating[0].is_filled
    for event, indexes in zip(events, rows, strict=True) if stating[1:] else ():
        if not isinstance(event.question, Continuous) and is_blank[indexes].any():
            misplaced = table.rows[indexes[is_blank[indexes]]].tolist()
            table.problems.add(
                misplaced, stating[0].name, gettext("The probability belongs in this column.")
            )


def _is_scorable(table: Table) -> Bools:
    """A forecast hub's file also has means and samples."""
    column = table.find("output_type")
    if column is None:
        return np.ones(len(table), dtype=bool)
    others = [kind for kind in column.values if fold(kind) not in ("quantile", "pmf", "")]
    if others:
        table.note(f"Not read, as they cannot be scored: rows of {listed([*map(quoted, others)])}.")
    return np.array([kind not in others for kind in column.values])[column.codes]


def _question_the_rest(table: Table, names: Column, events: list[FileEvent]) -> None:
    """Asks about whatever is unread and could have decided a score."""
    options = {
        fold(option) for event in events for option in getattr(event.question, "options", ())
    }
    lacks_outcomes = not any(event.outcome for event in events)
    could_be_late = bool(table.find("submitted_at")) and not any(each.closes_at for each in events)
    for column in table.unread:
        texts = {fold(text) for text in column.examples}
        is_of_event = len(groups(names, column)[0]) == len(names.distinct)
        is_a_stamp = column.key in FORECASTS.headers["submitted_at"]
        if texts and texts <= options | TRUTHS.keys() and not column.is_constant:
            is_a_flag = all(map(str.isdigit, texts)) and texts.isdisjoint(options)
            could_be = ["option"] * (not is_a_flag and not table.find("option"))
            could_be += ["outcome"] * (is_of_event and lacks_outcomes)
            if could_be:
                why = f"looks like {' or '.join(map(words, could_be))}"
                roles.ask_about(table, column, why, could_be)
        elif is_of_event and could_be_late and not is_a_stamp and roles.holds_times(column):
            roles.ask_about(table, column, "holds one time for each event", ["closes_at"])
