"""A file as a grid under a header. Each distinct text is stored, and parsed, once."""

import contextlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, filterfalse, islice
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.layout import IGNORE, Layout
from forecasting.files.numbers import is_blank
from forecasting.files.problems import Problems
from forecasting.files.reading import BadFile, ColumnUse, Reading, answer
from forecasting.files.rows import BrokenQuotes, Sheet, Upload, encoding_of, text_sheets
from forecasting.files.text import fold, header_key, listed, quoted, rows_named, tidy
from forecasting.files.times import TimeReader
from forecasting.units import Bools, Ints

Codes: TypeAlias = NDArray[np.int32]
Parsed = TypeVar("Parsed")
Sample: TypeAlias = list[list[str]]
_SAMPLE_ROWS = 30
_MOST_CELLS = 2 * limits.PAIRS


@dataclass(frozen=True)
class Kind:
    """What a file should hold."""

    name: str
    roles: Mapping[str, tuple[str, ...]]
    """For each thing that a column can hold, the other headers that people give it."""
    fits: Callable[[Sample], bool]
    """Whether a workbook's sheet could be such a file, from its header and first rows."""
    is_data: Callable[[list[str]], bool] = lambda row: False
    """Whether a row cannot be a header, for files that may have none."""

    @cached_property
    def headers(self) -> dict[str, list[str]]:
        """For each role, the keys of its headers, the likeliest first."""
        return {role: [*map(header_key, (role, *names))] for role, names in self.roles.items()}

    def roles_in(self, row: Iterable[str]) -> set[str]:
        keys = set(map(header_key, row))
        return {role for role, known in self.headers.items() if not keys.isdisjoint(known)}


@dataclass(eq=False)
class Column:
    place: int
    header: str
    name: str
    """Its header or, if that does not tell it apart, `column C`."""
    texts: list[str]
    cells: Codes
    """For each row, an index into `texts`."""
    role: str = ""
    is_chosen: bool = False
    """The user has said what it is."""

    def __getitem__(self, index: int) -> str:
        return self.texts[self.cells[index]]

    def __str__(self) -> str:
        return quoted(self.name)

    @cached_property
    def key(self) -> str:
        return header_key(self.header)

    @cached_property
    def distinct(self) -> Codes:
        return np.unique(self.cells)

    @property
    def values(self) -> list[str]:
        return [self.texts[code] for code in self.distinct.tolist()]

    @property
    def filled(self) -> list[str]:
        return [text for text in self.values if not is_blank(text)]

    @cached_property
    def examples(self) -> list[str]:
        """Enough of the values that are not blank to tell what the column holds."""
        texts = (self.texts[code] for code in self.distinct)
        return [*islice(filterfalse(is_blank, texts), 50)]

    @property
    def is_filled(self) -> Bools:
        return np.array([not is_blank(text) for text in self.values], dtype=bool)[self.codes]

    @property
    def codes(self) -> Ints:
        """For each row, an index into `values`."""
        return np.searchsorted(self.distinct, self.cells)


def groups(*columns: Column) -> tuple[Ints, Ints]:
    """Rows that agree in all of the columns: each group's first row, and each row's group."""
    group = np.zeros(len(columns[0].cells), dtype=np.int64)
    for column in columns:
        pairs = group * len(column.texts) + column.cells
        _, firsts, group = np.unique(pairs, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[group]


def letter(place: int) -> str:
    """
    >>> letter(0), letter(26)
    ('A', 'AA')
    """
    return (letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


class Table:
    def __init__(self, name: str, kind: Kind, layout: Layout) -> None:
        self.name, self.kind, self.layout = name, kind, layout
        self.problems = Problems(name)
        self.reading = Reading(kind=kind.name, file=name, roles=list(kind.roles))
        self.has_semicolons = False
        self.header_row = 0
        self.columns: list[Column] = []
        self.texts: list[str] = []
        self.cells: Codes = np.empty((0, 0), dtype=np.int32)
        self.rows: Ints = np.empty(0, dtype=np.int64)
        """Each row's number as a spreadsheet shows it."""

    def __len__(self) -> int:
        return len(self.rows)

    def note(self, text: str) -> None:
        if text not in self.reading.notes:
            self.reading.notes.append(text)

    def note_rows(self, why: str, rows: Sequence[int]) -> None:
        if rows:
            self.note(f"Not read, {why}: {rows_named(rows)}.")

    def load(self, upload: Upload) -> None:
        upload = upload.unpacked()
        sheet = self._sheet_of_workbook(upload) if upload.is_workbook else self._text(upload)
        sample = _sample(sheet)
        if not any(map(_filled, sample)):
            # Reading on also raises whatever cut the sample short.
            if next(islice(sheet.rows(), _SAMPLE_ROWS, None), None) is None:
                raise InvalidInput(f"{self.name} is empty.")
            raise InvalidInput(f"{self.name} has no header in its first {_SAMPLE_ROWS} rows.")
        start = _find_header(sample, self.kind)[0]
        said = [row for row, role in self.layout.rows.items() if role == "header"]
        self.header_row = said[-1] if said else start + (not self.kind.is_data(sample[start]))
        self.reading.header_row = self.header_row
        rows = enumerate(sheet.rows(), 1)
        top = [(number, row) for number, row in islice(rows, self.header_row) if _filled(row)]
        is_headed = bool(top) and top[-1][0] == self.header_row
        header = top.pop()[1] if is_headed and (said or start < self.header_row) else []
        self.note_rows("as above the header", [number for number, _ in top])
        # A workbook's rows end at their last cell, and so can its header.
        width = max(
            map(len, [header, *sample]) if upload.is_workbook or not header else [len(header)]
        )
        header = header + [""] * (width - len(header))
        self._store(header, self._body(rows, header, upload.is_workbook))

    def _text(self, upload: Upload) -> Sheet:
        self.reading.encoding = self.layout.encoding or encoding_of(upload)
        sheets = text_sheets(upload, self.reading.encoding)
        best = max(sheets, key=lambda sheet: _find_header(_sample(sheet), self.kind)[1])
        self.has_semicolons = best.name == ";"
        return best

    def _sheet_of_workbook(self, upload: Upload) -> Sheet:
        from forecasting.files.workbooks import Workbook  # openpyxl is slow to load

        sheets = Workbook(upload).sheets()
        self.reading.sheets = [sheet.name for sheet in sheets]
        if self.layout.sheet:
            fitting = [sheet for sheet in sheets if fold(sheet.name) == fold(self.layout.sheet)]
            if not fitting:
                names = listed([*map(quoted, self.reading.sheets)], 20)
                raise InvalidInput(f"{self.name} has no sheet “{self.layout.sheet}”, only {names}.")
        else:
            fitting = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
        if len(fitting) > 1:
            fitting = [sheet for sheet in fitting if self._fits(_sample(sheet))] or fitting
        if len(fitting) > 1:
            answers = (answer(quoted(sheet.name), "sheet", sheet.name) for sheet in fitting)
            self.problems.ask(f"Which sheet holds the {self.kind.name}?", *answers)
            raise self.problems.refusal()
        self.reading.sheet = fitting[0].name
        others = [
            quoted(sheet.name) + " (hidden)" * sheet.is_hidden
            for sheet in sheets
            if sheet is not fitting[0]
        ]
        if others:
            self.note(f"Sheets not read: {listed(others, len(others))}.")
        return fitting[0]

    def _fits(self, sample: Sample) -> bool:
        rows = [row for row in sample[_find_header(sample, self.kind)[0] :] if _filled(row)]
        return bool(rows) and self.kind.fits(rows)

    def _body(
        self, rows: Iterable[tuple[int, list[str]]], header: list[str], is_ragged: bool
    ) -> Iterator[tuple[int, list[str]]]:
        width, roles = len(header), self.layout.rows
        ignored, repeats, short = [], [], []
        for number, row in rows:
            # Backticks fence a table that was copied from a chat.
            if not row or not (row[0].strip(" \t`") or _filled(row[1:])):
                continue
            if roles.get(number) == IGNORE:
                ignored.append(number)
            elif row == header:
                repeats.append(number)
            else:
                if len(row) < width and not is_ragged:
                    short.append(number)
                if len(row) > width and _filled(row[width:]):
                    cause = f"It has {len(row)} cells, but the header has {width}."
                    self.problems.add(number, None, cause)
                yield number, row if len(row) == width else (row + [""] * width)[:width]
        self.note_rows("as you said", ignored)
        self.note_rows("as the header again", repeats)
        if short:
            self.note(
                f"Shorter than the header, so taken as blank at the end: {rows_named(short)}."
            )

    def _store(self, header: list[str], rows: Iterable[tuple[int, list[str]]]) -> None:
        codebook: dict[str, int] = defaultdict(count().__next__)
        cells, numbers, code_of = array("i"), array("q"), codebook.__getitem__
        for number, row in rows:
            numbers.append(number)
            cells.fromlist([*map(code_of, row)])
            if len(cells) > _MOST_CELLS:
                raise InvalidInput(f"{self.name} has more than {_MOST_CELLS:,} cells.")
        self.texts = [*map(tidy, codebook)]
        self.rows = np.frombuffer(numbers, dtype=np.int64)
        self.cells = np.frombuffer(cells, dtype=np.int32).reshape(len(numbers), len(header))
        headers = [*map(tidy, header)]
        uses = Counter(map(fold, headers))
        for place, text in enumerate(headers):
            name = text if text and uses[fold(text)] == 1 else f"column {letter(place)}"
            column = Column(place, text, name, self.texts, self.cells[:, place])
            if text or any(column.values):
                self.columns.append(column)

    def with_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    @property
    def unread(self) -> list[Column]:
        """The columns that have no role, and of which the user has said nothing."""
        return [] if self.layout.ignore_rest else self.with_role("")

    def find(self, role: str) -> Column | None:
        """Several columns with one role, such as a date and a time of day, are read as one."""
        columns = self.with_role(role)
        if len(columns) < 2:
            return next(iter(columns), None)
        if role == "event":
            columns.sort(key=lambda column: column.key)  # two files may order them differently
        firsts, group = groups(*columns)
        texts = [" ".join(each[index] for each in columns).strip() for index in firsts.tolist()]
        name = " and ".join(column.name for column in columns)
        return Column(columns[0].place, name, name, texts, group.astype(np.int32), role, True)

    def cell(self, role: str) -> Callable[[int], str]:
        """Reads a role's cell by row index; empty if the file has no such column."""
        column = self.find(role)
        return column.__getitem__ if column else lambda index: ""

    def parse(self, column: Column, read: Callable[[str], Parsed], bad: Parsed) -> list[Parsed]:
        """One result for each of the column's `values`. Those that fail are noted as problems."""
        parsed, causes = [], {}
        for code, text in zip(column.distinct.tolist(), column.values, strict=True):
            try:
                parsed.append(read(text))
            except InvalidInput as error:
                parsed.append(bad)
                causes[code] = error.with_traceback(None)
        self.blame(column, causes)
        return parsed

    def each_row(self, column: Column, read: Callable[[str], Parsed]) -> list[Parsed | None]:
        parsed: list[Parsed | None] = self.parse(column, read, None)
        return [parsed[code] for code in column.codes.tolist()]

    def time_reader(self, *columns: Column) -> TimeReader:
        texts = (text for column in columns for text in column.values)
        return TimeReader(texts, self.layout.dates, self.layout.zone, self.note)

    def blame(self, column: Column, causes: Mapping[int, object]) -> None:
        """Notes a problem in each row whose cell has one of these codes."""
        if causes:
            rows = defaultdict(list)
            found = np.flatnonzero(np.isin(column.cells, list(causes)))
            for code, row in zip(
                column.cells[found].tolist(), self.rows[found].tolist(), strict=True
            ):
                rows[code].append(row)
            for code, numbers in rows.items():
                self.problems.add(numbers, column.name, causes[code])

    def account(self) -> Reading:
        self.reading.doubts = self.problems.doubts
        self.reading.columns = [
            ColumnUse(
                letter(column.place),
                column.name,
                "" if column.role == IGNORE else column.role,
                next(filter(None, map(column.__getitem__, range(min(len(self), 20)))), "")[:60],
            )
            for column in self.columns
        ]
        return self.reading


class Tables:
    """The files of one job. Whatever stops it is raised with the account of each so far."""

    def __init__(self) -> None:
        self._tables: list[Table] = []

    def open(self, upload: Upload, kind: Kind, layout: Layout) -> Table:
        self._tables.append(table := Table(upload.name, kind, layout))
        table.load(upload)
        return table

    def readings(self) -> list[Reading]:
        return [table.account() for table in self._tables]

    def __enter__(self) -> "Tables":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InvalidInput):
            problems = error.problems if isinstance(error, BadFile) else [str(error)]
            raise BadFile(problems, self.readings()) from None


def _sample(sheet: Sheet) -> Sample:
    sample: Sample = []
    with contextlib.suppress(BrokenQuotes):
        sample.extend(islice(sheet.rows(), _SAMPLE_ROWS))
    return sample


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _find_header(sample: Sample, kind: Kind) -> tuple[int, tuple[int, int]]:
    """The header's index below any title, and its fit: roles recognised, then cells filled."""
    filled = [*map(_filled, sample)]
    widest = max(filled, default=0)
    wide = [index for index, cells in enumerate(filled) if cells >= max(min(2, widest), widest / 2)]
    if not wide:
        return 0, (0, 0)
    first = wide[0]
    recognised = {index: len(kind.roles_in(sample[index][:1000])) for index in wide}

    def stands_out(index: int) -> bool:
        """One known word alone, as in the row "Outcome,1,0", does not make a header."""
        is_set_apart = filled[index] > filled[first] or not filled[index - 1]
        return index == first or recognised[index] > 1 or is_set_apart

    start = max(filter(stands_out, wide), key=recognised.__getitem__)
    return start, (recognised[start], filled[start])
