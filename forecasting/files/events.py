"""The events file: one row for each event."""

import contextlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from forecasting import limits
from forecasting.blind import BlindPart, check_reveal
from forecasting.errors import InvalidInput
from forecasting.files import roles
from forecasting.files.columns import Column
from forecasting.files.exported import ScoredAs, read_scored_as, with_additions
from forecasting.files.headers import Kind, Sample
from forecasting.files.lists import parts_of
from forecasting.files.numbers import is_blank, number_reader
from forecasting.files.table import Table
from forecasting.files.text import fold, header_key
from forecasting.files.times import TimeReader
from forecasting.language import gettext
from forecasting.questions import (
    ABOVE_RANGE,
    BELOW_RANGE,
    Binary,
    MultipleChoice,
    Question,
    on_grid,
    question_of,
)
from forecasting.scoring import Window
from forecasting.units import microseconds

ANNULLED = "\0annulled"
"""An outcome that no option can be: no text that is read holds a NUL."""
EVENT_HEADERS = ("event_id", "question_id", "target", "key", "id")
TITLE_HEADERS = ("question", "question_text", "question_title")
OUTCOME_HEADERS = ("resolution", "result", "oracle_value")
CLOSE_HEADERS = ("close", "closes", "close_time", "close_date", "deadline")
_ROLES = {
    "event": EVENT_HEADERS,
    "title": (*TITLE_HEADERS, "name"),
    "type": ("kind", "question_type"),
    "options": ("choices",),
    "opens_at": ("open", "opens", "open_time"),
    "closes_at": CLOSE_HEADERS,
    "due_at": ("due", "due_date", "resolution_date"),
    "known_at": (),
    "outcome": (*OUTCOME_HEADERS, "answer"),
    "status": (),
    "group": (),
    "description": ("background", "notes"),
    "criteria": ("resolution_criteria",),
    "tags": ("category", "categories"),
    "unit": (),
    "range_min": ("min",),
    "range_max": ("max",),
    "log_scale": ("log",),
    "scheduled_close": (),
    "reveals_at": (),
    "grid": (),
    "added_options": (),
    "tournament_scoring": (),
    "blind_share": (),
}
_TIMES = ("opens_at", "closes_at", "due_at", "known_at", "scheduled_close", "reveals_at")
TRUTHS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0", "0.0"), False
)
_ANNULMENTS = ("annulled", "annuled", "cancelled", "canceled", "ambiguous", "void")
_KIND_SPELLINGS = {"yes/no": "binary", "number": "numeric", "choice": "multiple_choice"}
_RANGES = ("numeric", "date", "discrete")


def _fits(sample: Sample) -> bool:
    found = EVENTS.roles_in(sample[0])
    holds_forecasts = {"expert", "probability"} & set(map(header_key, sample[0]))
    return len(found) > 1 and bool(found & {"event", "title"}) and not holds_forecasts


EVENTS = Kind("events", _ROLES, _fits)


@dataclass(frozen=True)
class FileEvent:
    row: int
    key: str
    title: str
    question: Question
    outcome: str | None = None
    """None while unresolved; `ANNULLED` if it will never be."""
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    due_at: datetime | None = None
    known_at: datetime | None = None
    scheduled_close: datetime | None = None
    """Of an event that was closed early. Average scoring divides by the time until then."""
    reveals_at: datetime | None = None
    """When its blind part ends, in a live market that has one."""
    group: str = ""
    description: str = ""
    criteria: str = ""
    unit: str = ""
    tags: tuple[str, ...] = ()
    alias: str = ""
    """A further name by which forecasts may call it."""
    scored_as: ScoredAs | None = None
    """In the tournament that exported it."""

    @property
    def is_averaged(self) -> bool:
        return self.scored_as is not None and self.scored_as.scoring == "average"

    @property
    def window(self) -> Window | None:
        """With none, each expert's last forecast is scored."""
        if not (self.scored_as and self.is_averaged and self.opens_at and self.closes_at):
            return None
        planned = self.scheduled_close or self.closes_at
        times = self.opens_at, planned, self.closes_at, self.known_at or self.closes_at
        opens, scheduled_close, closed, known = map(microseconds, times)
        share = self.scored_as.blind_share
        blind = BlindPart.of(share, self.opens_at, planned, self.reveals_at, imported=True)
        return Window(opens, scheduled_close, closed, known, blind)

    @property
    def counts(self) -> bool:
        """Under `final` scoring, an outcome that was known before the close counts for nobody."""
        is_void = self.known_at and self.closes_at and self.known_at < self.closes_at
        return self.outcome not in (None, ANNULLED) and (self.is_averaged or not is_void)


def truth(text: str) -> bool:
    if text.casefold() not in TRUTHS:
        raise InvalidInput(gettext("“%(text)s” is not yes or no.") % {"text": text})
    return TRUTHS[text.casefold()]


def option_places(options: Sequence[str]) -> Callable[[str], int | None]:
    exact = {option: place for place, option in enumerate(options)}
    loose = {fold(option): place for option, place in exact.items()}
    return lambda text: exact.get(text, loose.get(fold(text)))


class RangeValues:
    """Numbers and dates on events' ranges. All of `texts` settle how each one is written."""

    def __init__(self, table: Table, texts: Iterable[str]) -> None:
        self._table, self._texts = table, set(texts)

    @cached_property
    def _number(self) -> Callable[[str], str]:
        return number_reader(self._texts, self._table.has_semicolons)

    @cached_property
    def _day(self) -> Callable[[str], str]:
        return TimeReader(self._texts, self._table.layout.dates).day

    def plain(self, kind: str, text: str) -> str:
        return self._day(text) if kind == "date" else self._number(text)

    def outcome(self, question: Question, text: str) -> str | None:
        # Before the blanks and the synonyms: an option may well be called "None" or "1".
        options = question.options if isinstance(question, MultipleChoice) else ()
        if (place := option_places(options)(text)) is not None:
            return options[place]
        if is_blank(text):
            return None
        if text.casefold() in _ANNULMENTS:
            return ANNULLED
        if isinstance(question, Binary):
            return "yes" if truth(text) else "no"
        if not isinstance(question, MultipleChoice) and text not in (BELOW_RANGE, ABOVE_RANGE):
            text = self.plain(question.kind, text)
        return question.outcome(text)


class _EventReader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.cell = {role: table.cell(role) for role in _ROLES}
        self.kinds = [self._kind(index) for index in range(len(table))]
        self.values = RangeValues(
            table,
            (
                self.cell[role](index)
                for index, kind in enumerate(self.kinds)
                if kind in _RANGES
                for role in ("range_min", "range_max", "outcome")
            ),
        )
        columns = {role: column for role in _TIMES if (column := table.find(role))}
        reader = table.time_reader(*columns.values())
        self.times = {
            role: table.each_row(column, reader.moment if role == "opens_at" else reader.deadline)
            for role, column in columns.items()
        }

    def _kind(self, index: int) -> str:
        kind = re.sub("[ -]", "_", fold(self.cell["type"](index)))
        if is_blank(kind):
            return "multiple_choice" if parts_of(self.cell["options"](index)) else "binary"
        return _KIND_SPELLINGS.get(kind, kind)

    def _says_yes(self, role: str, index: int) -> bool:
        return not is_blank(text := self.cell[role](index)) and truth(text)

    def _question(self, index: int) -> Question:
        kind, options = self.kinds[index], parts_of(self.cell["options"](index))
        if kind == "multiple_choice" and len(options) == 1:
            raise InvalidInput("Join the options with a bar, as in Red|Blue.", "options")
        if kind not in _RANGES:
            return question_of(kind, options)
        ends = [self.cell["range_min"](index), self.cell["range_max"](index)]
        if any(map(is_blank, ends)):
            raise InvalidInput(f"A {kind} event needs range_min and range_max.")
        low, high = (self.values.plain(kind, end) for end in ends)
        question = question_of(kind, (), low, high, self._says_yes("log_scale", index))
        return on_grid(question) if self._says_yes("grid", index) else question

    def event(self, index: int, key: str) -> FileEvent:
        row, question, outcome = int(self.table.rows[index]), self._question(index), None
        with self.table.problems.at(row, "outcome"):
            outcome = self.values.outcome(question, self.cell["outcome"](index))
        if not outcome and self.cell["status"](index).casefold() in _ANNULMENTS:
            outcome = ANNULLED
        facts: dict[str, Any] = {role: moments[index] for role, moments in self.times.items()}
        for role in ("group", "description", "criteria", "unit"):
            facts[role] = "" if is_blank(text := self.cell[role](index)) else text
        facts["tags"], names = parts_of(self.cell["tags"](index)), self.table.with_role("event")
        title = self.cell["title"](index) or " · ".join(it[index] for it in names if it[index])
        question = with_additions(question, self.cell["added_options"](index))
        facts["scored_as"] = read_scored_as(
            self.cell["tournament_scoring"](index), self.cell["blind_share"](index)
        )
        event = FileEvent(row, key, title or key, question, outcome, **facts)
        return self._averaged(event, self.cell["status"](index)) if event.is_averaged else event

    def _averaged(self, event: FileEvent, status: str) -> FileEvent:
        if status in ("open", "scheduled") and not event.outcome:
            return event
        planned = event.scheduled_close or event.closes_at
        if not (event.opens_at and event.closes_at and planned):
            raise InvalidInput("Average scoring needs opens_at and closes_at.")
        if min(planned, event.closes_at) <= event.opens_at:
            raise InvalidInput("The close must come after the opening.", "closes_at")
        if event.reveals_at:
            check_reveal(event.opens_at, event.reveals_at, planned)
        if planned < event.closes_at:
            self.table.note("An event that stayed open after its scoring ended is closed then.")
        return replace(event, closes_at=min(planned, event.closes_at))


def read_events(table: Table) -> list[FileEvent]:
    limits.check_size(0, len(table))
    roles.apply_choices(table)
    roles.assign(table, list(_ROLES))
    roles.borrow_choices(table)
    _check_runs_down(table)
    keys = table.find("event") or table.find("title") or roles.need(table, "event")
    roles.ask_about_totals(table, keys)
    roles.refuse_errors(table)
    table.problems.raise_any()
    reader = _EventReader(table)
    events: dict[str, FileEvent] = {}
    for index, row in enumerate(table.rows.tolist()):
        with table.problems.at(row):
            if earlier := events.get(fold(key := keys[index])):
                raise InvalidInput(f"“{key}” is already on row {earlier.row}.", keys.name)
            if key:
                events[fold(key)] = reader.event(index, key)
    roles.ask_about_blanks(table, keys, [index for index in range(len(table)) if not keys[index]])
    if len(events) == len(table):
        _question_the_rest(table, list(events.values()))
    table.problems.raise_any()
    if table.find("scheduled_close") and not any(each.scored_as for each in events.values()):
        table.note(
            "It does not say how its tournament scored, so the losses may differ from those there. "
            "A new export says so, in the column “tournament_scoring”."
        )
    return list(events.values())


def _check_runs_down(table: Table) -> None:
    across = sum(bool(column.role) for column in table.columns)
    down = len(EVENTS.roles_in(table.columns[0].values))
    if down > across and across < 2:
        raise InvalidInput(
            f"{table.name} seems to have a column for each event. Events run down the rows: "
            "turn the table round, with headers such as event and outcome at the top."
        )


def _question_the_rest(table: Table, events: list[FileEvent]) -> None:
    """Asks about whatever is unread and could have decided a score."""
    for column in table.unread:
        if roles.holds_times(column):
            if not table.find("closes_at") or re.search("clos|deadline", column.key):
                roles.ask_about(table, column, "holds times", ["closes_at", "due_at", "known_at"])
        elif column.key == "conditionevent":
            if any(column[index] and not each.outcome for index, each in enumerate(events)):
                roles.ask_about(table, column, "an event that is not resolved depends on it", [])
            elif {each.key for each in events if not each.outcome}.intersection(column.values):
                roles.ask_about(table, column, "an outcome counts only once it is decided", [])
        elif not table.find("outcome") and _could_be_outcomes(table, column, events):
            roles.ask_about(table, column, "looks like the outcomes", ["outcome"])
        elif not table.find("options") and all("|" in text for text in column.examples or [""]):
            roles.ask_about(table, column, "looks like the options", ["options"])
    due = table.find("due_at")
    is_early = any(
        each.due_at and each.closes_at and each.due_at < each.closes_at for each in events
    )
    if due and is_early and not due.is_chosen and "due" not in due.key:
        table.problems.ask(
            f"{due} holds a date before its event's close, which a due date cannot be.",
            roles.it_is(due, "known_at"),
            roles.leave_out(due),
        )


def _could_be_outcomes(table: Table, column: Column, events: list[FileEvent]) -> bool:
    values, read = RangeValues(table, column.values), 0
    for index, event in enumerate(events):
        with contextlib.suppress(InvalidInput):
            read += bool(values.outcome(event.question, column[index]))
    return read > sum(not is_blank(column[index]) for index in range(len(events))) / 2


class EventNames:
    """Finds an event's place by its key or, failing that, by a title that is its alone."""

    def __init__(self, events: Sequence[FileEvent]) -> None:
        self._places: dict[str, int] = {}
        for place, event in enumerate(events):
            title = fold(event.title)
            self._places[title] = -1 if title in self._places else place
        self._places |= {fold(each.alias): place for place, each in enumerate(events) if each.alias}
        self._places |= {fold(event.key): place for place, event in enumerate(events)}

    def __contains__(self, name: object) -> bool:
        return self._places.get(fold(str(name)), -1) >= 0

    def place(self, name: str) -> int:
        if name not in self:
            message = (
                gettext("There is more than one event “%(name)s”.")
                if fold(name) in self._places
                else gettext("There is no event “%(name)s”.")
            )
            raise InvalidInput(message % {"name": name})
        return self._places[fold(name)]
