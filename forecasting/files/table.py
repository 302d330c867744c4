"""A file as a grid under a header. Each distinct text is stored, and parsed, once."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, islice
from typing import TypeVar

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.columns import Codes, Column, groups, letter
from forecasting.files.headers import (
    SAMPLE_ROWS,
    Kind,
    Sample,
    filled_cells,
    find_header,
    further_headers,
    sample_of,
)
from forecasting.files.layout import IGNORE, Layout
from forecasting.files.numbers import is_blank, is_name
from forecasting.files.problems import Problems
from forecasting.files.reading import BadFile, ColumnUse, Reading, answer
from forecasting.files.rows import Sheet, Upload, encoding_of, text_sheets
from forecasting.files.text import fold, listed, quoted, rows_named, tidy
from forecasting.files.times import TimeReader
from forecasting.language import gettext
from forecasting.units import Bools, Ints

Parsed = TypeVar("Parsed")
_MOST_CELLS = 2 * limits.PAIRS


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
        sample = sample_of(sheet)
        if not any(map(filled_cells, sample)):
            # Reading on also raises whatever cut the sample short.
            if next(islice(sheet.rows(), SAMPLE_ROWS, None), None) is None:
                raise InvalidInput(gettext("%(file)s is empty.") % {"file": self.name})
            raise InvalidInput(f"{self.name} has no header in its first {SAMPLE_ROWS} rows.")
        start = find_header(sample, self.kind)[0]
        said = [row for row, role in self.layout.rows.items() if role == "header"]
        self.header_row = said[-1] if said else start + (not self.kind.is_data(sample[start]))
        self.reading.header_row = self.header_row
        rows = enumerate(sheet.rows(), 1)
        top = [(number, row) for number, row in islice(rows, self.header_row) if filled_cells(row)]
        is_headed = bool(top) and top[-1][0] == self.header_row
        header = top.pop()[1] if is_headed and (said or start < self.header_row) else []
        self.note_rows("as above the header", [number for number, _ in top])
        further = further_headers(header, sample[self.header_row :])
        self.note_rows("as more of the header", [number for number, _ in islice(rows, further)])
        # A workbook's rows end at their last cell, and so can its header.
        width = max(
            map(len, [header, *sample]) if upload.is_workbook or not header else [len(header)]
        )
        header = header + [""] * (width - len(header))
        self._store(header, self._body(rows, header, upload.is_workbook))
        if not len(self):
            if self.kind.name != "forecasts":
                raise InvalidInput(f"{self.name} has no {self.kind.name} below its header.")
            message = gettext("%(file)s has no forecasts below its header.")
            raise InvalidInput(message % {"file": self.name})

    def _text(self, upload: Upload) -> Sheet:
        self.reading.encoding = self.layout.encoding or encoding_of(upload)
        sheets = text_sheets(upload, self.reading.encoding)

        def fit(sheet: Sheet) -> tuple[tuple[int, int], int]:
            """Decimal commas split the rows, but not the header above them."""
            start, found = find_header(sample_of(sheet), self.kind)
            return found, -start

        best = max(sheets, key=fit)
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
            fitting = [sheet for sheet in fitting if self._fits(sample_of(sheet))] or fitting
        if len(fitting) > 1:
            answers = (answer(quoted(sheet.name), "sheet", sheet.name) for sheet in fitting)
            question = gettext("Which sheet holds the forecasts?")
            if self.kind.name != "forecasts":  # only organisers give other files
                question = f"Which sheet holds the {self.kind.name}?"
            self.problems.ask(question, *answers)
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
        rows = [row for row in sample[find_header(sample, self.kind)[0] :] if filled_cells(row)]
        return bool(rows) and self.kind.fits(rows)

    def _body(
        self, rows: Iterable[tuple[int, list[str]]], header: list[str], is_ragged: bool
    ) -> Iterator[tuple[int, list[str]]]:
        width, roles = len(header), self.layout.rows
        ignored, repeats, short = [], [], []
        for number, row in rows:
            # Backticks fence a table that was copied from a chat.
            if not row or not (row[0].strip(" \t`") or filled_cells(row[1:])):
                continue
            if roles.get(number) == IGNORE:
                ignored.append(number)
            elif row == header:
                repeats.append(number)
            else:
                if len(row) < width and not is_ragged:
                    short.append(number)
                if len(row) > width and filled_cells(row[width:]):
                    cause = gettext("It has %(cells)d cells, but the header has %(width)d.")
                    self.problems.add(number, None, cause % {"cells": len(row), "width": width})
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

    @cached_property
    def is_filled(self) -> Bools:
        """For each of `texts`."""
        return np.array([not is_blank(text) for text in self.texts], dtype=bool)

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
        parts = ([each[index] for each in columns] for index in firsts.tolist())
        texts = [" ".join(each).strip() * any(map(is_name, each)) for each in parts]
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
        return TimeReader(texts, self.layout.dates, self.layout.zone, self.note, self._note_zone)

    def _note_zone(self, zone: str) -> None:
        self.reading.zone = zone
        self.note(f"Times that name no zone are in {zone}.")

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
