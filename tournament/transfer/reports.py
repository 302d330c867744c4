"""What the preview of an import shows."""

import msgspec

from forecasting.files.reading import Reading


class Listing(msgspec.Struct):
    title: str
    header: list[str]
    rows: list[list[str]]


class Report(msgspec.Struct, kw_only=True):
    summary: str = ""
    is_empty: bool = False
    """The files hold nothing new."""
    notes: list[str] = []
    problems: list[str] = []
    readings: list[Reading] = []
    listings: list[Listing] = []
    replaced: dict[str, str] = {}
    """By event number, the results that storing it would correct."""

    @property
    def has_doubts(self) -> bool:
        return any(reading.doubts for reading in self.readings)
