"""Filtering events, the same way for pages and the API."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet
from django.utils import timezone

from forecasting.files.table import fold
from tournament.events.models import Event

STATUSES = ("open", "scheduled", "closed", "resolved", "void", "annulled", "draft")


def with_status(statuses: Iterable[str]) -> Q:
    """`Event.status`, in SQL."""
    now = timezone.now()
    live = Q(is_published=True, is_counted=False, closes_at__gt=now)
    conditions = {
        "draft": Q(is_published=False),
        "scheduled": live & Q(opens_at__gt=now),
        "open": live & Q(opens_at__lte=now),
        "closed": Q(is_published=True, resolution="") & ~live,
    }
    return reduce(
        or_, (conditions.get(status, Q(resolution=status)) for status in statuses), Q(pk__in=[])
    )


def filter_events(
    events: QuerySet[Event], *, search: str = "", status: str = "", kind: str = "", tag: str = ""
) -> QuerySet[Event]:
    for word in fold(search).split()[:10]:
        events = events.filter(search_text__contains=word)
    if status:
        events = events.filter(with_status([status]))
    if kind:
        events = events.filter(kind=kind)
    if tag:
        events = events.filter(tag_text__contains=f"|{fold(tag)}|")
    return events
