"""Dates and times as spreadsheets write them. A time with no zone is in UTC."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Literal, TypeAlias

from forecasting.errors import InvalidInput
from forecasting.files.numbers import is_blank

DateOrder: TypeAlias = Literal["auto", "dmy", "mdy"]

_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})(?!\d)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?")
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def time_reader(texts: Iterable[str], order: DateOrder) -> Callable[[str], datetime | None]:
    """Whether 03/04/2027 has its day first is decided once, from all of `texts`."""
    if order == "auto":
        dates = [match for text in texts if (match := _YEAR_LAST.match(text))]
        day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
        month_first = any(int(date[3]) > 12 for date in dates)
        order = "auto" if day_first == month_first else "dmy" if day_first else "mdy"

    def read(text: str) -> datetime | None:
        if is_blank(text):
            return None
        try:
            moment = _parse(text, order)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except InvalidInput:
            raise
        except (ValueError, OverflowError):
            raise InvalidInput(f"“{text}” is not a time such as 2027-03-14 17:00.") from None
        if not 1000 <= moment.year <= 9000:
            raise InvalidInput(f"The year in “{text}” is out of range.")
        return moment

    return read


def _parse(text: str, order: DateOrder) -> datetime:
    if _ISO.fullmatch(text):
        return datetime.fromisoformat(text)  # fifty times faster than dateutil
    if len(text) > 60:
        raise ValueError(text)
    if date := _YEAR_LAST.match(text):
        first, second = int(date[1]), int(date[3])
        if order == "auto" and first != second and max(first, second) <= 12:
            raise InvalidInput(
                f"“{text}” could have its day or its month first. "
                "Write it as year-month-day, or say which (--dates dmy or --dates mdy)."
            )
    from dateutil import parser  # slow to load, and rarely needed

    # dateutil reads GMT+2 as POSIX does, two hours west; people mean east.
    text = re.sub(r"(GMT|UTC)(?=[-+]\d)", "", text)
    # dateutil fills missing parts from a default, so two defaults expose an incomplete date.
    one, other = (
        parser.parse(
            text, default=default, dayfirst=bool(date) and order == "dmy", tzinfos=_only_utc
        )
        for default in _DEFAULTS
    )
    if one != other:
        raise ValueError(text)
    return one


def _only_utc(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise InvalidInput(f"The zone “{name}” is ambiguous. Give an offset, such as -05:00.")
    return offset
