"""Rows as CSV that a spreadsheet opens safely, a piece at a time."""

import csv
import io
import re
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeAlias

Rows: TypeAlias = Iterable[Iterable[object]]
_CHUNK_CHARACTERS, _CHUNK_SECONDS = 128_000, 0.05
_FORMULA = re.compile(r"'*\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it. The apostrophe keeps it text, and Truecast's reader drops it.
        return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else value


def as_csv(rows: Rows) -> Iterator[bytes]:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel reads UTF-8 as cp1252
    writer, due = csv.writer(text), time.monotonic() + _CHUNK_SECONDS
    for row in rows:
        writer.writerow(map(_cell, row))
        # Downloads take turns at each piece, and some rows are slow to come by.
        if text.tell() > _CHUNK_CHARACTERS or time.monotonic() > due:
            yield text.getvalue().encode()
            due = time.monotonic() + _CHUNK_SECONDS
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode()
