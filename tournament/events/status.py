"""Where an event stands. It follows from the clock, so a page is right when a worker is late."""

from datetime import datetime
from enum import StrEnum
from functools import reduce
from operator import or_

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import pgettext


class Status(StrEnum):
    OPEN = "open"
    SCHEDULED = "scheduled"
    CLOSED = "closed"
    RESOLVED = "resolved"
    VOID = "void"
    ANNULLED = "annulled"
    DRAFT = "draft"

    @property
    def label(self) -> str:
        return {
            Status.OPEN: pgettext("state", "Open"),
            Status.SCHEDULED: pgettext("state", "Scheduled"),
            Status.CLOSED: pgettext("state", "Closed"),
            Status.RESOLVED: pgettext("state", "Resolved"),
            Status.VOID: pgettext("state", "Void"),
            Status.ANNULLED: pgettext("state", "Annulled"),
            Status.DRAFT: pgettext("state", "Draft"),
        }[self]

    @property
    def has_opened(self) -> bool:
        return self not in (Status.DRAFT, Status.SCHEDULED)


def has_status(*statuses: str, at: datetime | None = None) -> Q:
    """`Event.status_at`, in SQL."""
    moment = at or timezone.now()
    unclosed = Q(is_published=True, is_unsealed=False, closes_at__gt=moment)
    unsettled: dict[str, Q] = {
        Status.DRAFT: Q(is_published=False),
        Status.SCHEDULED: unclosed & Q(opens_at__gt=moment),
        Status.OPEN: unclosed & Q(opens_at__lte=moment),
        Status.CLOSED: Q(is_published=True, resolution="") & ~unclosed,
    }
    conditions = (unsettled.get(status) or Q(resolution=status) for status in statuses)
    return reduce(or_, conditions, Q(pk__in=[]))
