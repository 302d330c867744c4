"""An XLSX file's cells as the text that a spreadsheet shows, a row at a time."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import cached_property, partial
from itertools import islice
from typing import Any

from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.reader.excel import ExcelReader

from forecasting.errors import InvalidInput
from forecasting.files.rows import Sheet, Upload
from forecasting.language import gettext

NO_VALUE = "#FORMULA!"
"""Stands for a formula that was saved without its result."""
_MOST_CELLS = 10_000_000
_MOST_ROWS = 2**20
_MOST_SHEETS = 100
_ROW_BYTES = 2**21
_LITERALS = re.compile(r'"[^"]*"|\\.|\[\$[^]]*]|\[[a-z]{3,}]')
_ESCAPED_BREAK = re.compile("_x000[ABD]_\n?")

# It warns of styles and extensions that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")


class _Archive(zipfile.ZipFile):
    """openpyxl holds a whole row before it yields any of it, so a row's bytes are rationed."""

    allowance: int | None = None

    def open(self, *arguments: Any, **options: Any) -> Any:
        member: Any = super().open(*arguments, **options)
        read = member.read

        def rationed(size: int = -1) -> bytes:
            data: bytes = read(size)
            if self.allowance is not None:
                self.allowance -= len(data)
                if self.allowance < 0:
                    raise ValueError(f"a row takes more than {_ROW_BYTES // 2**20} MB")
            return data

        member.read = rationed
        return member


class Workbook:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload

    def sheets(self) -> list[Sheet]:
        with self._refusing_damage():
            found = self._values.wb.worksheets
        if not 0 < len(found) <= _MOST_SHEETS:
            raise InvalidInput(f"{self._upload.name} needs from 1 to {_MOST_SHEETS} sheets.")
        return [
            Sheet(each.title, partial(self._rows, each.title), each.sheet_state != "visible")
            for each in found
        ]

    @cached_property
    def _values(self) -> Any:
        return self._open(data_only=True)

    @cached_property
    def _formulas(self) -> Any:
        return self._open(data_only=False)

    def _open(self, *, data_only: bool) -> ExcelReader:
        archive = _Archive(io.BytesIO(self._upload.data))
        if {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):
            message = gettext("%(file)s is a zip. Unzip it, and give the file inside.")
            raise InvalidInput(message % {"file": self._upload.name})
        if "xl/workbook.xml" not in archive.namelist():
            raise self._upload.not_a_table()
        self._upload.check_size(sum(member.file_size for member in archive.infolist()))
        reader = ExcelReader(
            io.BytesIO(self._upload.data), read_only=True, data_only=data_only, keep_links=False
        )
        reader.archive = archive
        reader.read()
        return reader

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except InvalidInput:
            raise
        except Exception as error:  # openpyxl meets a damaged file with every kind of error
            raise self._upload.damaged(error) from error

    def _rows(self, title: str) -> Iterator[list[str]]:
        cells = characters = formula_rows_read = 0
        formula_rows = None
        with self._refusing_damage():
            for number, row in enumerate(_cell_rows(self._values, title), 1):
                texts = [_text(cell) for cell in row]
                # Only a second reading tells a formula with no value from an empty, styled cell.
                if unsure := [place for place, cell in enumerate(row) if _lacks_value(cell)]:
                    formula_rows = formula_rows or _cell_rows(self._formulas, title)
                    formulas = next(islice(formula_rows, number - formula_rows_read - 1, None))
                    formula_rows_read = number
                    for place in unsure:
                        texts[place] = NO_VALUE if formulas[place].data_type == "f" else ""
                cells += len(texts)
                characters += sum(map(len, texts))
                self._upload.check_size(characters)
                if cells > _MOST_CELLS or number > _MOST_ROWS:
                    raise InvalidInput(
                        f"{self._upload.name} spans too many cells. "
                        "Clear the far ones, or save it as CSV."
                    )
                yield texts


def _cell_rows(reader: Any, title: str) -> Iterator[tuple[Any, ...]]:
    sheet = reader.wb[title]
    sheet.reset_dimensions()  # a stated size that is too small would cut the sheet short
    reader.archive.allowance = _ROW_BYTES
    for row in sheet.iter_rows():
        yield row
        reader.archive.allowance = _ROW_BYTES


def _lacks_value(cell: Any) -> bool:
    return cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _ESCAPED_BREAK.sub("\n", value or "")
    style = _LITERALS.sub("", cell.number_format.lower())
    if isinstance(value, datetime):
        return str(value if value.time() != time() or "h" in style else value.date())
    if type(value) not in (int, float):
        return str(value)
    if "%" in cell.number_format:
        return f"{value * (100 if '%' in style else 1):.15g}%"
    return f"{value:.15g}".zfill(0 if style.strip("0") else len(style))
