"""Locking many events at once."""

from django.db.models import QuerySet

from tournament.events.models import Event


def lock_events(events: QuerySet[Event]) -> None:
    """In order of id, as a batch of forecasts takes them, so that the two cannot deadlock."""
    list(events.select_for_update(no_key=True).order_by("pk").values_list("pk"))
