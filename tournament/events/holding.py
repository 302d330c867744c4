"""Holding events while a save is stored, so that no close or edit overtakes it."""

from collections.abc import Collection
from datetime import datetime

from django.db import connection
from django.utils.translation import gettext

from forecasting.errors import NotAllowed, NotOpen
from tournament.entries.models import Entry
from tournament.events.models import Event, Events
from tournament.events.status import Status
from tournament.tournaments.models import Tournament

# Saves share this lock, which the ORM cannot take. SQLite has one writer at a time.
_LOCK = """
    SELECT id FROM events_event WHERE tournament_id = %s AND number = ANY(%s) ORDER BY id FOR SHARE
"""
_COLUMNS = """
    tournament number question_json is_published is_unsealed opens_at closes_at resolution asked
""".split()


def hold_events(tournament: Tournament, numbers: Collection[int]) -> Events:
    """The published ones among them. They cannot change until the caller's transaction ends."""
    if connection.features.has_select_for_update:
        with connection.cursor() as cursor:
            cursor.execute(_LOCK, [tournament.pk, list(numbers)])
    return tournament.events.filter(is_published=True, number__in=numbers).only(*_COLUMNS)


def check_open(event: Event, entry: Entry, arrived: datetime) -> None:
    """Refuses a forecast or a reason that the held event does not take from this entry."""
    status = event.status_at(arrived)
    if not status.has_opened:
        raise NotOpen(gettext("This event has not opened yet."))
    if status is not Status.OPEN or event.tournament.copy_of:
        closed = f"{event.closes_at:%Y-%m-%d %H:%M:%S} UTC"
        raise NotOpen(gettext("This event closed at %(time)s.") % {"time": closed})
    if not event.asks(entry):
        raise NotAllowed(gettext("Only the selected expert is asked about this event."))
