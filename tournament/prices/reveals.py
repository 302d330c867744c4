"""The end of a blind part. Like a close, it waits for the saves that arrived in time.

Only the sweep that publishes prices decides that it has come, and it then gives the event a
`Price`. Pages go by that and not by their own clock, so no save dated before it has seen anything.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from forecasting.blind import default_reveal
from tournament.draws.backlog import close_after
from tournament.events.models import Event, Events
from tournament.machinery.arrivals import settled_until

_AHEAD = timedelta(minutes=1)
_TIMES = "opens_at", "scheduled_close", "reveals_at"


def is_revealed(via: str = "") -> Q:
    """Of an event in a live market, or of the one that `via` leads to, as in `"event__"`."""
    return Q((f"{via}tournament__has_blind_part", False)) | Q((f"{via}price__isnull", False))


def _unrevealed() -> Events:
    sealed = Event.objects.published().filter(is_unsealed=False, tournament__is_staged=False)
    return sealed.filter(tournament__has_blind_part=True, price=None)


def due_to_reveal() -> Events:
    return _unrevealed().revealed(settled_until(timezone.now()))


def _reveals() -> Iterator[datetime]:
    """Of the open events that wait for theirs, and of those that open before the next look."""
    now = timezone.now()
    near = _unrevealed().with_blind_part().filter(opens_at__lte=now + _AHEAD, closes_at__gt=now)
    for opens_at, close, stated in near.values_list(*_TIMES).distinct():
        yield stated or default_reveal(opens_at, close)


def next_reveal() -> datetime | None:
    """It is in the past while a reveal waits for its saves."""
    return min(_reveals(), default=None)


def deadline_after(moment: datetime) -> datetime | None:
    """The first close or reveal, at which each web process must report how far it has got."""
    reveals = (reveal for reveal in _reveals() if reveal > moment)
    return min(filter(None, [close_after(moment), *reveals]), default=None)
