"""Which leaderboard a reader asked for, by the parameters that the page and the API share."""

from datetime import date, datetime, time, timedelta
from typing import Literal, TypeAlias, get_args

from django.utils import timezone
from django.utils.dateparse import parse_date, parse_datetime
from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from tournament.entries.models import EntrantField
from tournament.standings.leaderboard import Leaderboard, Span, leaderboard_of
from tournament.standings.teams import members_of
from tournament.tournaments.models import Tournament

Who: TypeAlias = Literal["", "bots", "people"]
_TICK = timedelta(microseconds=1)


def span_of(tag: str, since: str, until: str) -> Span:
    """Both ends count. A date is a whole day, in the current time zone."""
    start, end = _moment(since, "since", time.min), _moment(until, "until", time.max)
    if start and end and end < start:
        raise InvalidInput(gettext("The last day comes before the first."), "until")
    return Span(tag, start, end and end + _TICK)


def _moment(text: str, name: str, clock: time) -> datetime | None:
    if not text:
        return None
    try:
        day = parse_date(text)
        moment = datetime.combine(day, clock) if day else parse_datetime(text)
    except ValueError:
        moment = None
    if moment is None or not date.min.year < moment.year < date.max.year:
        problem = gettext("“%(text)s” is not a date such as 2027-03-14.")
        raise InvalidInput(problem % {"text": text}, name)
    return moment if timezone.is_aware(moment) else timezone.make_aware(moment)


def chosen_entries(
    tournament: Tournament, field: EntrantField | None, value: str, who: str
) -> set[int] | None:
    """None for everyone."""
    if who not in get_args(Who):
        # Translators: leave “bots” and “people” in English. They are words of an address.
        problem = gettext("“%(text)s” is neither “bots” nor “people”.")
        raise InvalidInput(problem % {"text": who}, "who")
    board = leaderboard_of(tournament)
    if field is None:
        return set(board.bots(are=who == "bots")) if who else None
    if not value:
        raise InvalidInput(f"Say which value of “{field.label}” the entries should have.", "value")
    listed = board.bots(are=who == "bots") if who else board.order().tolist()
    return set(listed).intersection(members_of(field, value))


def chosen_board(
    tournament: Tournament, span: Span, field: EntrantField | None, value: str, who: str
) -> Leaderboard:
    numbers = chosen_entries(tournament, field, value, who)
    board = leaderboard_of(tournament).over(span)
    return board if numbers is None else board.among(numbers, of_bots=who == "bots")
