"""Dates and times as spreadsheets write them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, TypeAlias
from zoneinfo import ZoneInfo, available_timezones

from forecasting.errors import InvalidInput
from forecasting.files.numbers import is_blank
from forecasting.files.reading import InDoubt, answer
from forecasting.language import gettext

DateOrder: TypeAlias = Literal["auto", "dmy", "mdy"]

_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})(?!\d)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?")
_UNIX_TIME = re.compile(r"(1\d{9})(\d{3}|\.\d+)?")  # in seconds or milliseconds
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))
# The abbreviations that RFC 5322 defines, which Google Forms writes too.
_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name) if name else UTC
    except (KeyError, ValueError, OSError):
        raise InvalidInput(f"“{name}” is not a zone such as America/New_York.", "zone") from None


class TimeReader:
    """Whether 03/04/2027 has its day first is decided once, from all of `texts`."""

    def __init__(
        self,
        texts: Iterable[str],
        order: DateOrder = "auto",
        zone: str = "",
        note: Callable[[str], None] = lambda text: None,
        note_zone: Callable[[str], None] = lambda zone: None,
    ) -> None:
        """`note` is told of what had to be assumed, and `note_zone` of each use of the zone."""
        if order == "auto":
            dates = [match for text in texts if (match := _YEAR_LAST.match(text))]
            day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
            month_first = any(int(date[3]) > 12 for date in dates)
            order = "auto" if day_first == month_first else "dmy" if day_first else "mdy"
        self._order, self._zone = order, zone_named(zone)
        self._note, self._note_zone = note, note_zone

    def moment(self, text: str) -> datetime | None:
        """A date alone is the start of that day."""
        return None if is_blank(text) else self._in_utc(self._read(text)[0])

    def deadline(self, text: str) -> datetime | None:
        """A date alone is the end of that day."""
        if is_blank(text):
            return None
        moment, has_time = self._read(text)
        if not has_time:
            self._note("A deadline with no time of day is the end of that day.")
        return self._in_utc(moment + timedelta(days=not has_time))

    def day(self, text: str) -> str:
        return self._read(text)[0].date().isoformat()

    def _in_utc(self, moment: datetime) -> datetime:
        if moment.tzinfo is None:
            self._note_zone(str(self._zone))
            moment = moment.replace(tzinfo=self._zone)
        return moment.astimezone(UTC)

    def _read(self, text: str) -> tuple[datetime, bool]:
        try:
            moment, has_time = self._parse(text)
        except InvalidInput:
            raise
        except (ValueError, OverflowError):
            message = gettext("“%(text)s” is not a time such as 2027-03-14 17:00.")
            raise InvalidInput(message % {"text": text}) from None
        if not 1000 <= moment.year <= 9000:
            raise InvalidInput(gettext("The year in “%(text)s” is out of range.") % {"text": text})
        return moment, has_time

    def _parse(self, text: str) -> tuple[datetime, bool]:
        if iso := _ISO.fullmatch(text):
            return datetime.fromisoformat(text), bool(iso[1])  # fifty times faster than dateutil
        if unix := _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(
                float(f"{unix[1]}.{(unix[2] or '').lstrip('.')}"), UTC
            ), True
        if len(text) > 60:
            raise ValueError(text)
        if date := _YEAR_LAST.match(text):
            first, second = int(date[1]), int(date[3])
            if self._order == "auto" and first != second and max(first, second) <= 12:
                raise InDoubt(
                    gettext("“%(text)s” could have its day or its month first.") % {"text": text},
                    answer("The day comes first", "dates", "dmy"),
                    answer("The month comes first", "dates", "mdy"),
                )
        from dateutil import parser  # slow to load, and rarely needed

        # dateutil reads GMT+2 as POSIX does, two hours west; people mean east.
        text = re.sub(r"(GMT|UTC)(?=[-+]\d)", "", text)
        day_first = bool(date) and self._order == "dmy"
        # dateutil fills missing parts from a default, so two defaults expose what is missing.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=self._abbreviated)
            for default in _DEFAULTS
        )
        one.utcoffset()  # dateutil accepts an offset of over a day, which fails only here
        if one.date() != other.date():
            raise ValueError(text)
        return one, one.hour == other.hour

    def _abbreviated(self, name: str | None, offset: int | None) -> int | None:
        if not name or offset is not None:
            return offset
        if name in _offsets(self._zone):
            return _offsets(self._zone)[name]
        meanings = {_HOURS[name] * 3600: ""} if name in _HOURS else _zones_using(name)
        if not meanings:
            raise InvalidInput(f"“{name}” is not a zone. Give an offset, such as -05:00.")
        if len(meanings) > 1:
            answers = (answer(f"As in {zone}", "zone", zone) for zone in meanings.values())
            raise InDoubt(f"Which zone is “{name}”?", *answers)
        [seconds] = meanings
        self._note(f"{name} is taken as {timezone(timedelta(seconds=seconds))}.")
        return seconds


@lru_cache(1024)
def _offsets(zone: tzinfo) -> dict[str | None, int]:
    """The seconds east of UTC for each abbreviation that the zone uses, in winter and summer."""
    moments = (datetime(2025, month, 15, tzinfo=zone) for month in (1, 7))
    return {
        each.tzname(): int((each.utcoffset() or timedelta()).total_seconds()) for each in moments
    }


@lru_cache(64)
def _zones_using(abbreviation: str) -> dict[int, str]:
    """For each offset that the abbreviation can mean, one zone in which it does."""
    names = sorted((name for name in available_timezones() if "/" in name), reverse=True)
    offsets = ((_offsets(ZoneInfo(name)).get(abbreviation), name) for name in names)
    return {offset: name for offset, name in offsets if offset is not None}


def is_time(text: str) -> bool:
    try:
        return bool(re.search(r"\d", text)) and TimeReader((), "mdy").moment(text) is not None
    except InvalidInput as error:
        return isinstance(error, InDoubt)
