"""The events file: one row for each event."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.numbers import is_blank, number_reader
from forecasting.files.table import Table, fold
from forecasting.files.times import DateOrder, time_reader
from forecasting.questions import (
    ABOVE_RANGE,
    BELOW_RANGE,
    Binary,
    MultipleChoice,
    Numeric,
    Question,
    question_of,
)

ANNULLED = "annulled"
EVENT_HEADERS = ("event_id", "question_id", "id", "question", "key")
OUTCOME_HEADERS = ("resolution", "result", "answer", "resolved")
ROLES = {
    "event": EVENT_HEADERS,
    "title": ("question", "question_text", "name"),
    "type": ("kind", "question_type"),
    "options": ("choices",),
    "opens_at": ("open", "opens", "open_time"),
    "closes_at": ("close", "closes", "close_time", "close_date", "deadline"),
    "due_at": ("due", "due_date"),
    "known_at": (),
    "outcome": OUTCOME_HEADERS,
    "group": (),
    "description": ("background",),
    "criteria": ("resolution_criteria",),
    "tags": (),
    "unit": (),
    "range_min": ("min",),
    "range_max": ("max",),
    "log_scale": ("log",),
}
_TIMES = ("opens_at", "closes_at", "due_at", "known_at")
_TRUTHS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0", "0.0"), False
)
_KIND_SPELLINGS = {"yes/no": "binary", "number": "numeric", "choice": "multiple_choice"}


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
    group: str = ""
    description: str = ""
    criteria: str = ""
    unit: str = ""
    tags: tuple[str, ...] = ()


def truth(text: str) -> bool:
    if text.casefold() not in _TRUTHS:
        raise InvalidInput(f"“{text}” is not yes or no.")
    return _TRUTHS[text.casefold()]


def outcome_reader(
    texts: list[str], dates: DateOrder, semicolons: bool = False
) -> Callable[[Question, str], str | None]:
    number, time = number_reader(texts, semicolons), time_reader(texts, dates)

    def read(question: Question, text: str) -> str | None:
        if isinstance(question, MultipleChoice):
            # Before the blanks and the synonyms: an option may well be called "None" or "1".
            for option in question.options:
                if fold(option) == fold(text):
                    return option
        if is_blank(text):
            return None
        if text.casefold() in (ANNULLED, "annuled", "cancelled", "canceled", "ambiguous", "void"):
            return ANNULLED
        if isinstance(question, Binary):
            return "yes" if truth(text) else "no"
        if not isinstance(question, MultipleChoice) and text not in (BELOW_RANGE, ABOVE_RANGE):
            text = number(text) if isinstance(question, Numeric) else _day(time(text))
        question.outcome_index(text)
        return text

    return read


def _day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else ""


def _parts(text: str) -> tuple[str, ...]:
    return () if is_blank(text) else tuple(part.strip() for part in text.split("|"))


def _question_reader(table: Table, texts: list[str], dates: DateOrder) -> Callable[[int], Question]:
    kind_of, options_of, log_of = map(table.cell, ("type", "options", "log_scale"))
    ends = [table.cell("range_min"), table.cell("range_max")]
    number, time = number_reader(texts, table.has_semicolons), time_reader(texts, dates)

    def read(index: int) -> Question:
        options = _parts(options_of(index))
        kind = fold(kind_of(index)).replace(" ", "_").replace("-", "_")
        if is_blank(kind):
            kind = "multiple_choice" if options else "binary"
        kind = _KIND_SPELLINGS.get(kind, kind)
        if kind not in ("numeric", "date"):
            return question_of(kind, options)
        if any(is_blank(end(index)) for end in ends):
            raise InvalidInput(f"A {kind} event needs range_min and range_max.")
        low, high = (
            number(end(index)) if kind == "numeric" else _day(time(end(index))) for end in ends
        )
        return question_of(
            kind, (), low, high, not is_blank(log_of(index)) and truth(log_of(index))
        )

    return read


def read_events(table: Table, dates: DateOrder) -> list[FileEvent]:
    limits.check_size(0, len(table))
    keys = table.find("event") or table.find("title") or table.need("event")
    cell = {role: table.cell(role) for role in ROLES}
    time_columns = {role: column for role in _TIMES if (column := table.find(role))}
    read_time = time_reader([text for each in time_columns.values() for text in each.values], dates)
    times = {role: table.parse(column, read_time, None) for role, column in time_columns.items()}
    scaled = filter(None, map(table.find, ("range_min", "range_max", "outcome")))
    on_scales = [text for column in scaled for text in column.values]
    read_question = _question_reader(table, on_scales, dates)
    read_outcome = outcome_reader(on_scales, dates, table.has_semicolons)

    events: dict[str, FileEvent] = {}
    for index, row in enumerate(table.rows.tolist()):
        with table.problems.at(row):
            key, question, outcome = keys[index], read_question(index), None
            with table.problems.at(row, "outcome"):
                outcome = read_outcome(question, cell["outcome"](index))
            moments = {
                role: times[role][column.codes[index]] for role, column in time_columns.items()
            }
            texts = {
                role: "" if is_blank(text := cell[role](index)) else text
                for role in ("group", "description", "criteria", "unit")
            }
            if not key:
                raise InvalidInput("The event has no name.", keys.header)
            if earlier := events.get(fold(key)):
                raise InvalidInput(f"“{key}” is already on row {earlier.row}.", keys.header)
            events[fold(key)] = FileEvent(
                row,
                key,
                cell["title"](index) or key,
                question,
                outcome,
                moments.get("opens_at"),
                moments.get("closes_at"),
                moments.get("due_at"),
                moments.get("known_at"),
                texts["group"],
                texts["description"],
                texts["criteria"],
                texts["unit"],
                _parts(cell["tags"](index)),
            )
    table.problems.raise_any()
    if not events:
        raise InvalidInput(f"{table.name} has no events below its header.")
    return list(events.values())
