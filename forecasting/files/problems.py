"""A file's faults and doubts are gathered, so one pass can mend them all. Each is said once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter

from forecasting.errors import InvalidInput
from forecasting.files.reading import Answer, BadFile, Doubt, InDoubt
from forecasting.files.text import listed, quoted, rows_named
from forecasting.language import gettext

MOST_SHOWN = 30
_SUBJECT = re.compile(r"Row \d+|[“„«].*?[”“»]")
# Where a form and a file call the same thing by different names.
_COLUMNS: dict[str | None, str] = {"kind": "type", "low": "range_min", "high": "range_max"}


def _kind(message: str) -> str:
    """Those that differ only in their names and numbers are of one kind."""
    return re.sub(r"(?s)[“„«].*[”“»]|[“„«].*|[(（].*[)）]|[-\d.,]+", "", message)


def _likewise(text: str, others: str) -> str:
    # Translators: after a fault in a file. `others` is where else it occurs, as in "rows 3 and 4".
    return f"{text} " + gettext("Likewise %(others)s.") % {"others": others}


def _as_one(alike: list[Doubt]) -> list[Doubt]:
    """Many alike are asked once. An answer that can hold for them all is given for them all."""
    if len(alike) <= 3:
        return alike
    answers = list(alike[0].answers)
    for place, same in enumerate(zip(*(doubt.answers for doubt in alike), strict=False)):
        option, value = same[0].settings[0]
        if option in ("ignore", "row") or value.startswith("forecast="):
            settings = tuple(setting for each in same for setting in each.settings)
            answers[place] = Answer(f"{same[0].label}, and likewise the others", settings)
    others = [found[0] for each in alike[1:] if (found := _SUBJECT.search(each.text))]
    return [Doubt(_likewise(alike[0].text, listed(others, 20)), tuple(answers))]


class Problems:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._faults: dict[str, tuple[int, str]] = {}
        self._rows: dict[str, set[int]] = {}
        self._doubts: dict[str, list[Doubt]] = {}
        self._offered: set[Answer] = set()

    @property
    def doubts(self) -> list[Doubt]:
        return [each for alike in self._doubts.values() for each in _as_one(alike)][:MOST_SHOWN]

    def ask(self, question: str, *answers: Answer, place: str = "") -> None:
        """A doubt whose likeliest answer is already on offer waits for that one to be settled."""
        if answers[0] not in self._offered:
            self._offered.update(answers)
            doubt = Doubt(f"{self._file_name}{place}: {question}", answers)
            self._doubts.setdefault(_kind(question), []).append(doubt)

    def add(self, rows: int | Sequence[int], column: str | None, cause: object) -> None:
        rows = [rows] if isinstance(rows, int) else rows
        place = f", {rows_named(rows[:1])}"
        if column:
            place += ", " + gettext("column %(name)s") % {"name": quoted(column)}
        text = str(cause)[:400]
        if isinstance(cause, InDoubt):
            self.ask(text, *cause.answers, place=place)
            return
        kind, fault = _kind(text), (rows[0], f"{self._file_name}{place}: {text}")
        self._faults[kind] = min(self._faults.get(kind, fault), fault, key=itemgetter(0))
        self._rows.setdefault(kind, set()).update(rows)

    @contextmanager
    def at(self, row: int, column: str | None = None) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            self.add(row, column or _COLUMNS.get(error.field, error.field), error)

    def refusal(self) -> BadFile:
        lines = []
        for kind, (row, text) in sorted(self._faults.items(), key=lambda fault: fault[1][0]):
            others = sorted(self._rows[kind] - {row})
            lines.append(_likewise(text, rows_named(others, 20)) if others else text)
        return BadFile(lines[:MOST_SHOWN])

    def raise_any(self) -> None:
        if self._faults or self._doubts:
            raise self.refusal()
