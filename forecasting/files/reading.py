"""The account of a file: what each part was taken for, what is wrong, and what is in doubt."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

import msgspec

from forecasting.errors import InvalidInput
from forecasting.files.text import listed, quoted

SHAPES = {
    "long": "a row for each forecast",
    "row-per-expert": "a row for each expert",
    "row-per-event": "a row for each event",
}
_WORDS = {
    "entry": "the expert's number",
    "email": "the email address",
    "field": "a field of the entrant",
    "forecast": "forecasts",
    "quantile": "the level of the quantile",
    "value": "the value of the quantile",
    "output_type": "the type of the row",
    "cdf": "the cumulative distribution",
    "curve": "the exact curve",
    "submitted_at": "the time of the forecast",
    "opens_at": "the opening",
    "closes_at": "the close",
    "scheduled_close": "the close first planned",
    "reveals_at": "the end of the blind part",
    "due_at": "the due date",
    "known_at": "when the outcome was known",
    "range_min": "the start of the range",
    "range_max": "the end of the range",
    "log_scale": "whether the scale is logarithmic",
    "grid": "whether it is scored on 201 points",
    "added_options": "when options were added",
    "tournament_scoring": "how its tournament scored",
    "blind_share": "the blind part's share",
}
_OF_EACH_FILE = ("column", "ignore", "row", "sheet", "encoding")


def words(role: str) -> str:
    """What a column with this role holds."""
    return _WORDS.get(role, f"the {role}")


class Answer(msgspec.Struct, frozen=True):
    """One way to settle a doubt. A page shows its label, and a command its settings."""

    label: str
    settings: tuple[tuple[str, str], ...]
    """Each is an option and a value, for `Layout.told`."""


def answer(label: str, option: str, *values: str) -> Answer:
    return Answer(label, tuple((option, value) for value in values or ("",)))


class Doubt(msgspec.Struct, frozen=True):
    text: str
    answers: tuple[Answer, ...]


class InDoubt(InvalidInput):
    """A value that can be read once the user has said how."""

    def __init__(self, message: str, *answers: Answer) -> None:
        super().__init__(message)
        self.answers = answers


class ColumnUse(msgspec.Struct, frozen=True):
    letter: str
    name: str
    """Its header or, if that does not tell it apart, `column C`."""
    role: str
    """Empty if it is not read."""
    example: str


class Reading(msgspec.Struct, kw_only=True):
    kind: str
    """What the file should hold, such as `events`."""
    file: str
    encoding: str = ""
    sheet: str = ""
    sheets: list[str] = []
    header_row: int = 0
    shape: str = ""
    zone: str = ""
    """That of its times which name none. Empty if it has no such time."""
    columns: list[ColumnUse] = []
    roles: list[str] = []
    """Those that a column of this file could be given."""
    notes: list[str] = []
    doubts: list[Doubt] = []

    @property
    def source(self) -> str:
        part = f"sheet {quoted(self.sheet)}" if self.sheet else self.encoding
        return f"{self.file}: {', '.join(filter(None, [part, SHAPES.get(self.shape)]))}"

    def lines(self) -> Iterator[str]:
        """The reading, as a command prints it."""
        yield self.source
        by_role = sorted(self.columns, key=lambda column: (not column.role, column.role))
        for role, columns in groupby(by_role, lambda column: column.role):
            names = [quoted(column.name) for column in columns]
            yield f"  {role or 'not read'}: {listed(names, 5 if role else 200)}"
        yield from (f"  {note}" for note in self.notes)

    def questions(self, prefix: str = "") -> Iterator[str]:
        """The doubts, each with the options that settle it."""
        for doubt in self.doubts:
            yield doubt.text
            for each in doubt.answers:
                options = (_option(prefix, *setting) for setting in each.settings)
                yield f"  {each.label}: {' '.join(options)}"


def _option(prefix: str, option: str, value: str) -> str:
    flag = f"--{prefix * (option in _OF_EACH_FILE)}{option}"
    return f"{flag}{'=' if value[0] == '-' else ' '}{shlex.quote(value)}" if value else flag


class BadFile(InvalidInput):
    """Nothing was read. `problems` must be mended; the doubts in `readings` can be answered."""

    def __init__(self, problems: Sequence[str], readings: Sequence[Reading] = ()) -> None:
        questions = [
            line
            for reading in readings
            for line in reading.questions("events-" if reading.kind == "events" else "")
        ]
        super().__init__("\n".join([*problems, *questions]))
        self.problems, self.readings = list(problems), list(readings)

    def in_words(self) -> InvalidInput:
        """For a form that has no controls with which to answer a doubt."""
        doubts = [doubt.text for reading in self.readings for doubt in reading.doubts]
        return InvalidInput("\n".join([*self.problems, *doubts]))
