"""A file's faults are gathered and reported together, so one pass can mend them all."""

from collections.abc import Iterator
from contextlib import contextmanager

from forecasting.errors import InvalidInput

MOST_SHOWN = 50
# Where a form and a file call the same thing by different names.
_COLUMNS: dict[str | None, str] = {"kind": "type", "low": "range_min", "high": "range_max"}


class BadFile(InvalidInput):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class Problems:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._found: list[tuple[int, str]] = []
        self._count = 0

    def add(self, row: int, column: str | None, cause: object) -> None:
        self._count += 1
        if len(self._found) < MOST_SHOWN:
            place = f"row {row}, column “{column}”" if column else f"row {row}"
            self._found.append((row, f"{self._file_name}, {place}: {str(cause)[:400]}"))

    @contextmanager
    def at(self, row: int, column: str | None = None) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            self.add(row, column or _COLUMNS.get(error.field, error.field), error)

    def raise_any(self) -> None:
        shown = [text for _, text in sorted(self._found)]
        if self._count > len(shown):
            shown.append(f"{self._file_name}: and {self._count - len(shown):,} more.")
        if shown:
            raise BadFile(shown)
