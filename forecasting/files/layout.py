"""What a user can tell the reader about a file, where the file does not say it."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, Self, TypeAlias, get_args

import msgspec
from msgspec.structs import replace

from forecasting.errors import InvalidInput
from forecasting.files.numbers import Scale
from forecasting.files.times import DateOrder

Shape: TypeAlias = Literal["auto", "long", "row-per-expert", "row-per-event"]
RowRole: TypeAlias = Literal["header", "ignore", "keep", "outcome", "replace"]
IGNORE = "ignore"
_MOST_ROWS = 100_000


class Layout(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How to read one file. Whatever is left out follows from the file, or is asked."""

    sheet: str = ""
    encoding: str = ""
    shape: Shape = "auto"
    columns: dict[str, str] = {}
    """For a column's header, its role, such as `expert` or `ignore`."""
    borrowed: dict[str, str] = {}
    """The same, said of another file. It holds here only for a column that has no role."""
    rows: dict[int, RowRole] = {}
    only: tuple[str, ...] = ()
    """The columns that hold a wide file's forecasts: headers, `FIRST..LAST`, or patterns."""
    ignore_rest: bool = False
    """Leave out each column that has no role, whatever it looks like."""
    in_order: bool = False
    """Match a wide file's forecasts to the events by position instead of by name."""
    updates: bool = False
    """Of rows with one expert, event and time, the later replaces the earlier."""
    expert: str = ""
    """Who made the forecasts, if no column says."""
    blanks: tuple[str, ...] = ()
    """Further values that mean no forecast."""
    scale: Scale = "auto"
    dates: DateOrder = "auto"
    zone: str = ""
    """Of the times that name none. Empty means UTC."""

    def told(self, option: str, value: str = "") -> Self:
        """With one more setting, in the words of the command's options and of each `Answer`.

        >>> Layout().told("column", "expert=Name").told("ignore", "Year").columns
        {'Name': 'expert', 'Year': 'ignore'}
        """
        match option:
            case "column":
                role, header = _assignment(value, "ROLE=HEADER, such as expert=Name")
                return replace(self, columns=self.columns | {header: role})
            case "ignore":
                return replace(self, columns=self.columns | {value: IGNORE})
            case "row":
                return replace(self, rows=self.rows | _row_roles(value))
            case "only":
                return replace(self, only=(*self.only, value))
            case "blank":
                return replace(self, blanks=(*self.blanks, value))
            case "in-order" | "ignore-rest" | "updates":
                return replace(self, **{option.replace("-", "_"): True})
        return replace(self, **{"shape" if option == "layout" else option: value})

    def for_events(self) -> "Layout":
        """What a layout of forecasts also says of their events file."""
        return Layout(
            encoding=self.encoding,
            borrowed=self.columns,
            ignore_rest=self.ignore_rest,
            dates=self.dates,
            zone=self.zone,
        )


def _assignment(text: str, form: str) -> tuple[str, str]:
    role, equals, value = text.partition("=")
    if not equals:
        raise InvalidInput(f"Write “{text}” as {form}.")
    return role, value


def _row_roles(text: str) -> dict[int, RowRole]:
    name, rows = _assignment(text, "ROLE=ROWS, such as ignore=5,9-12")
    for role in get_args(RowRole):
        if role == name:
            return dict.fromkeys(row_numbers(rows), role)
    raise InvalidInput(f"A row is one of {', '.join(get_args(RowRole))}, not “{name}”.")


def row_numbers(text: str) -> list[int]:
    """
    >>> row_numbers("5, 9-11")
    [5, 9, 10, 11]
    """
    numbers: list[int] = []
    for part in text.replace(",", " ").split():
        span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not span or not (rows := range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise InvalidInput(f"“{part}” is not a row such as 5, or rows such as 9-12.")
        if len(numbers) + len(rows) > _MOST_ROWS:
            raise InvalidInput(f"Name at most {_MOST_ROWS:,} rows.")
        numbers += rows
    return numbers


def row_spans(rows: Iterable[int]) -> str:
    """The reverse of `row_numbers`."""
    runs = groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0])
    spans = ([row for _, row in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
