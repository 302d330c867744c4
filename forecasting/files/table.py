"""A file as named columns. Each distinct value is stored, and parsed, once."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.problems import Problems
from forecasting.files.rows import SAMPLE_ROWS, Upload, read_rows
from forecasting.files.text import fold as fold
from forecasting.files.text import tidy
from forecasting.units import Ints

Roles: TypeAlias = Mapping[str, tuple[str, ...]]
"""For each thing that a column can hold, the other headers that people give it."""

Parsed = TypeVar("Parsed")
SUMMARY_WORDS = {"total", "totals", "total:", "grand total", "sum", "average", "mean", "median"}
_CHUNK_CELLS = 200_000
_MOST_CELLS = 2 * limits.PAIRS


def _header_key(header: str) -> str:
    return re.sub(r"\(.*?\)|[\W_]", "", header).casefold()


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    values: list[str]
    codes: NDArray[np.int32]
    """For each row, an index into `values`."""

    def __getitem__(self, index: int) -> str:
        return self.values[self.codes[index]]


class Table:
    def __init__(
        self,
        upload: Upload,
        roles: Roles,
        chosen: Mapping[str, str] | None = None,
        *,
        header_only: bool = False,
    ):
        """`chosen` names the header for a role, where the user has said which it is."""
        self.name = upload.name
        self.problems = Problems(upload.name)
        self._chosen = chosen or {}
        self._roles = {role: [role, *others] for role, others in roles.items()}
        known = {_header_key(name) for name in chain(*self._roles.values(), self._chosen.values())}

        delimiter, rows = read_rows(upload, lambda sample: _find_header(sample, known)[1])
        self.has_semicolons = delimiter == ";"
        sample = list(islice(rows, SAMPLE_ROWS))
        if not any(map(_filled, sample)):
            raise InvalidInput(f"{self.name} is empty.")
        start, _ = _find_header(sample, known)
        self.header_row = start + 1
        self.columns, self.rows = self._read_columns(
            sample[start], () if header_only else chain(sample[start + 1 :], rows)
        )
        """`rows` holds each row's number as a spreadsheet shows it."""
        if len(self) > 1 and self.columns and fold(self.columns[0][-1]) in SUMMARY_WORDS:
            cause = "It seems to sum up the rows above. Delete it or, if it is data, move it up."
            self.problems.add(self.rows[-1], None, cause)

    def __len__(self) -> int:
        return len(self.rows)

    def _read_columns(
        self, header: list[str], rows: Iterable[list[str]]
    ) -> tuple[list[Column], Ints]:
        width = len(header)
        codebooks: list[dict[str, int]] = [defaultdict(count().__next__) for _ in header]
        codes, numbers = [array("i") for _ in header], array("q")

        def regular_rows() -> Iterable[list[str]]:
            for number, row in enumerate(rows, self.header_row + 1):
                # Backticks fence a table that was copied from a chat.
                if not "".join(row).strip().strip("`") or row == header:
                    continue
                if len(row) != width:
                    if _filled(row[width:]):
                        cause = f"It has {len(row)} cells, but the header has {width}."
                        self.problems.add(number, None, cause)
                    row = (row + [""] * width)[:width]
                numbers.append(number)
                yield row

        regular = regular_rows()
        while chunk := list(islice(regular, max(1, _CHUNK_CELLS // width))):
            if len(numbers) * width > _MOST_CELLS:
                raise InvalidInput(f"{self.name} has more than {_MOST_CELLS:,} cells.")
            for codebook, column, cells in zip(
                codebooks, codes, zip(*chunk, strict=True), strict=True
            ):
                column.extend(map(codebook.__getitem__, cells))
        columns = [
            Column(tidy(name), [*map(tidy, codebook)], np.array(column, dtype=np.int32))
            for name, codebook, column in zip(header, codebooks, codes, strict=True)
        ]
        used = [column for column in columns if column.header or any(column.values)]
        return used, np.array(numbers, dtype=np.int64)

    def find(self, role: str) -> Column | None:
        if role in self._chosen:
            return self.named(self._chosen[role])
        taken = {fold(header) for header in self._chosen.values()}
        for name in self._roles[role]:
            matches = [
                column
                for column in self.columns
                if _header_key(column.header) == _header_key(name)
                and fold(column.header) not in taken
            ]
            if len(matches) > 1:
                raise InvalidInput(f"{self.name} has two columns called “{matches[0].header}”.")
            if matches:
                return matches[0]
        return None

    def named(self, header: str) -> Column:
        for column in self.columns:
            if fold(column.header) == fold(header):
                return column
        raise self._missing(header)

    def need(self, role: str) -> Column:
        if (column := self.find(role)) is None:
            raise self._missing(role)
        return column

    def _missing(self, name: str) -> InvalidInput:
        headers = ", ".join(f"“{column.header[:30]}”" for column in self.columns[:12])
        return InvalidInput(
            f"{self.name}, row {self.header_row}: there is no column “{name}”. Found {headers}."
        )

    def cell(self, role: str) -> Callable[[int], str]:
        """Reads a role's cell by row index; empty if the file has no such column."""
        column = self.find(role)
        return column.__getitem__ if column else lambda index: ""

    def parse(self, column: Column, read: Callable[[str], Parsed], bad: Parsed) -> list[Parsed]:
        """One result for each distinct value. Rows that cannot be read are noted as problems."""
        parsed, causes = [], {}
        for code, value in enumerate(column.values):
            try:
                parsed.append(read(value))
            except InvalidInput as error:
                parsed.append(bad)
                causes[code] = error
        if causes:
            for index in np.flatnonzero(np.isin(column.codes, list(causes))):
                self.problems.add(self.rows[index], column.header, causes[column.codes[index]])
        return parsed


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _find_header(sample: list[list[str]], known: set[str]) -> tuple[int, tuple[int, int]]:
    """The header's index below any title, and its fit: names recognised, then cells filled."""
    widest = max(map(_filled, sample), default=0)
    recognised = [len({_header_key(cell) for cell in row} & known) for row in sample]
    wide = [
        index for index, row in enumerate(sample) if _filled(row) >= max(min(2, widest), widest / 2)
    ]
    if not wide:
        return 0, (0, 0)
    start = max(wide, key=lambda index: recognised[index])
    return start, (recognised[start], _filled(sample[start]))
