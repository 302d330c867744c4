"""From a file's bytes to its rows of text: CSV, TSV or XLSX, gzipped or not."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.language import gettext

MOST_COLUMNS = limits.EXPERTS + 100
DELIMITERS = "\t;,"
"""Where two fit equally the first is taken, since a name such as "Reed, Ada" has a comma too."""
_JSON_OR_MARKUP = re.compile(r"\s*(\{\s*(\"|$)|\[\s*([\[{\"]|$)|<[?!]|<html)")

csv.field_size_limit(4 * limits.TEXT_CHARACTERS)


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    limit: int = limits.UPLOAD_BYTES
    """The most bytes that it may hold, also once unpacked."""

    @classmethod
    def from_path(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls(path.name, file.read(limits.UPLOAD_BYTES + 1))

    def check_size(self, unpacked: int = 0) -> None:
        if max(len(self.data), unpacked) > self.limit:
            message = (
                gettext("%(file)s, once unpacked, is larger than the limit of %(size)d MB.")
                if unpacked
                else gettext("%(file)s is larger than the limit of %(size)d MB.")
            )
            raise InvalidInput(message % {"file": self.name, "size": self.limit // 2**20})

    def unpacked(self) -> Self:
        self.check_size()
        if not self.data.startswith(b"\x1f\x8b"):
            return self
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(self.data)).read(self.limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise self.damaged(error) from error
        self.check_size(len(data))
        return replace(self, data=data)

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    def not_a_table(self) -> InvalidInput:
        message = gettext("%(file)s is not a CSV, TSV or XLSX file.")
        return InvalidInput(message % {"file": self.name})

    def damaged(self, error: Exception) -> InvalidInput:
        message = gettext("%(file)s cannot be read: %(error)s.")
        return InvalidInput(message % {"file": self.name, "error": error})


@dataclass(frozen=True)
class Sheet:
    """A workbook's sheet, or a text file as one delimiter splits it."""

    name: str
    rows: Callable[[], Iterator[list[str]]]
    is_hidden: bool = False


def encoding_of(upload: Upload) -> str:
    import chardet  # with its models it takes memory that a web process rarely needs

    found = chardet.detect(
        upload.data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(upload.data) + 1,
        prefer_superset=False,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise upload.not_a_table()
    return found


def text_sheets(upload: Upload, encoding: str) -> list[Sheet]:
    return [Sheet(mark, partial(_text_rows, upload, encoding, mark)) for mark in DELIMITERS]


class BrokenQuotes(InvalidInput):
    """Also what a sound file gives under the wrong delimiter."""


def _text_rows(upload: Upload, encoding: str, delimiter: str) -> Iterator[list[str]]:
    marks = 0

    def lines() -> Iterator[str]:
        nonlocal marks
        text = io.TextIOWrapper(io.BytesIO(upload.data), encoding=encoding, newline="")
        for number, line in enumerate(text):
            if "\0" in line or (not number and _JSON_OR_MARKUP.match(line)):
                raise upload.not_a_table()
            # Counted before the row is split, which takes 60 bytes for each cell.
            marks += line.count(delimiter)
            if marks > MOST_COLUMNS:
                raise InvalidInput(f"{upload.name} has more than {MOST_COLUMNS:,} columns.")
            yield line if number else line.removeprefix("\ufeff")

    parsed = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in parsed:
            marks = 0
            yield row
    except csv.Error as error:
        message = gettext("%(file)s, line %(line)d: %(error)s. Check its quotation marks.")
        parts = {"file": upload.name, "line": parsed.line_num, "error": error}
        raise BrokenQuotes(message % parts) from error
    except LookupError:
        raise InvalidInput(f"“{encoding}” is not an encoding such as utf-8 or cp1250.") from None
    except UnicodeError:
        raise InvalidInput(f"{upload.name} is not in the encoding {encoding}.") from None
