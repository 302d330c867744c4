"""A file's faults and doubts are gathered, so one pass can mend them all. Each is said once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from forecasting.errors import InvalidInput
from forecasting.files.reading import Answer, BadFile, Doubt, InDoubt
from forecasting.files.text import quoted, rows_named

MOST_SHOWN = 30
# Where a form and a file call the same thing by different names.
_COLUMNS: dict[str | None, str] = {"kind": "type", "low": "range_min", "high": "range_max"}


@dataclass
class _Fault:
    row: int
    text: str
    rows: set[int] = field(default_factory=set)

    def __str__(self) -> str:
        others = sorted(self.rows - {self.row})
        return f"{self.text} Likewise {rows_named(others, 20)}." if others else self.text


class Problems:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._faults: dict[str, _Fault] = {}
        self._doubts: dict[object, Doubt] = {}

    @property
    def doubts(self) -> list[Doubt]:
        return list(self._doubts.values())[:MOST_SHOWN]

    def ask(self, question: str, *answers: Answer) -> None:
        self._doubts.setdefault(answers, Doubt(f"{self._file_name}: {question}", answers))

    def add(self, rows: int | Sequence[int], column: str | None, cause: object) -> None:
        """Causes that differ only in their names and numbers are one fault."""
        rows = [rows] if isinstance(rows, int) else rows
        place = f"row {rows[0]}, column {quoted(column)}" if column else f"row {rows[0]}"
        text = f"{self._file_name}, {place}: {str(cause)[:400]}"
        if isinstance(cause, InDoubt):
            self._doubts.setdefault(cause.answers, Doubt(text, cause.answers))
            return
        kind = re.sub(r"(?s)“.*”|“.*|\(.*\)|[-\d.,]+", "", str(cause)[:400])
        fault = self._faults.setdefault(kind, _Fault(rows[0], text))
        if rows[0] < fault.row:
            fault.row, fault.text = rows[0], text
        fault.rows.update(rows)

    @contextmanager
    def at(self, row: int, column: str | None = None) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            self.add(row, column or _COLUMNS.get(error.field, error.field), error)

    def refusal(self) -> BadFile:
        faults = sorted(self._faults.values(), key=lambda fault: fault.row)
        return BadFile([str(fault) for fault in faults[:MOST_SHOWN]])

    def raise_any(self) -> None:
        if self._faults or self._doubts:
            raise self.refusal()
