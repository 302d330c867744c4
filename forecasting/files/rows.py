"""From a file's bytes to its rows of text: CSV, TSV or XLSX, gzipped or not."""

import contextlib
import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from forecasting import limits
from forecasting.errors import InvalidInput

SAMPLE_ROWS = 30
_WORKBOOK_CELLS = 10_000_000
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,9})(\d{1,12})[^<>]*(?<!/)>""")
_DAMAGED = OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.error, CalamineError
_TOO_LARGE = f"is larger than the limit of {limits.UPLOAD_BYTES // 2**20} MB"

csv.field_size_limit(4 * limits.TEXT_CHARACTERS)


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes

    @classmethod
    def from_path(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls(path.name, file.read(limits.UPLOAD_BYTES + 1))

    def check_size(self) -> None:
        if len(self.data) > limits.UPLOAD_BYTES:
            raise InvalidInput(f"{self.name} {_TOO_LARGE}.")


def read_rows(
    upload: Upload, fit: Callable[[list[list[str]]], tuple[int, int]]
) -> tuple[str, Iterator[list[str]]]:
    """The delimiter, or the workbook's sheet, whose sample `fit` rates best; and its rows."""
    try:
        upload.check_size()
        data = upload.data
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.UPLOAD_BYTES + 1)
            Upload(f"{upload.name}, once unpacked,", data).check_size()
        readers = (
            _sheets(upload.name, data)
            if data.startswith(b"PK\x03\x04")
            else _texts(upload.name, data)
        )
        best = max(readers, key=lambda name: fit(_sample(readers[name]())))
        return best, readers[best]()
    except InvalidInput:
        raise
    except _DAMAGED as error:
        raise InvalidInput(f"{upload.name} cannot be read: {error}.") from error


def _sample(rows: Iterable[list[str]]) -> list[list[str]]:
    sample: list[list[str]] = []
    # Quotes look broken under the wrong delimiter; under the right one, reading says so.
    with contextlib.suppress(InvalidInput):
        sample.extend(islice(rows, SAMPLE_ROWS))
    return sample


def _texts(name: str, data: bytes) -> dict[str, Callable[[], Iterator[list[str]]]]:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InvalidInput(f"{name} is not a CSV, TSV or XLSX file.")
    utf8 = text.encode()

    def reader(delimiter: str) -> Callable[[], Iterator[list[str]]]:
        def rows() -> Iterator[list[str]]:
            lines = io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")
            parsed = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                yield from parsed
            except csv.Error as error:
                raise InvalidInput(
                    f"{name}, line {parsed.line_num}: {error}. Check its quotation marks."
                ) from error

        return rows

    return {delimiter: reader(delimiter) for delimiter in ",;\t"}


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_workbook(name: str, archive: zipfile.ZipFile) -> None:
    """calamine allocates the whole rectangle up to the farthest cell, and aborts if it cannot."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InvalidInput(f"{name} is not a CSV, TSV or XLSX file.")
    if sum(member.file_size for member in archive.infolist()) > limits.UPLOAD_BYTES:
        raise InvalidInput(f"{name}, once unpacked, {_TOO_LARGE}.")
    cells = 0
    for member in archive.infolist():
        filled = _FILLED_CELL.findall(archive.read(member))
        columns = {column for column, _ in filled}
        width = max(map(_column_number, columns), default=0)
        cells += width * max((int(row) for _, row in filled), default=0)
    if cells > _WORKBOOK_CELLS:
        raise InvalidInput(f"{name} spans too many cells. Clear the far ones, or save it as CSV.")


def _sheets(name: str, data: bytes) -> dict[str, Callable[[], Iterator[list[str]]]]:
    _check_workbook(name, zipfile.ZipFile(io.BytesIO(data)))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def reader(sheet: str) -> Callable[[], Iterator[list[str]]]:
        cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        return lambda: ([_cell_text(cell) for cell in row] for row in cells)

    if not workbook.sheet_names:
        raise InvalidInput(f"{name} has no sheets.")
    return {sheet: reader(sheet) for sheet in workbook.sheet_names}


def _cell_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
