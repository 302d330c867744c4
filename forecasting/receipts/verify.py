"""Checks a receipt or a tournament's export, with no database and no network."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

from forecasting.batches import Progress, no_progress
from forecasting.receipts.checks import checking, require
from forecasting.receipts.chronicle import Chronicle
from forecasting.receipts.findings import Verified, of_export, of_receipt
from forecasting.receipts.v1 import End
from forecasting.receipts.verify_export import check_export
from forecasting.receipts.verify_receipt import check_receipt

__all__ = ["Verified"]

LINE_BYTES = 300 * 2**20  # a receipt with the most losses that a tournament can hold
_EXPORT_START = b'{"at":'


def verify(
    file: BinaryIO,
    progress: Progress = no_progress,
    head: str | None = None,
    entry: int | None = None,
) -> Verified:
    """Raises VerificationFailed, naming the first thing that does not hold.

    `head` is a hash seen earlier on the site, which the export's chain must pass through. With
    `entry`, the result lists the forecasts that the export counts for that entry.
    """
    start = file.readline(LINE_BYTES).removeprefix(codecs.BOM_UTF8)
    if is_export(start):
        return of_export(*check_export(_lines(start, file), progress, head), entry)
    with checking("The receipt"):
        require(head is None and entry is None, "only an export has a head and forecasts")
        text = start + file.read(LINE_BYTES - len(start))
        require(not file.read(1), "it is larger than any receipt")
        return of_receipt(*check_receipt(text, progress))


def _lines(first: bytes, file: BinaryIO) -> Iterator[bytes]:
    line = first
    while line:
        if stripped := line.strip():
            yield stripped
        line = file.readline(LINE_BYTES)


def is_export(data: bytes) -> bool:
    return data.startswith((_EXPORT_START, codecs.BOM_UTF8 + _EXPORT_START))


def read_export(
    data: bytes, progress: Progress = no_progress
) -> tuple[Chronicle, End, list[bytes]]:
    """A verified export: what it says, its last line, and its records."""
    lines = [
        line.strip() for line in data.removeprefix(codecs.BOM_UTF8).splitlines() if line.strip()
    ]
    chronicle, end, _ = check_export(iter(lines), progress, None)
    return chronicle, end, lines[:-1]
