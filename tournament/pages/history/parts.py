"""The list of changes on an event's page."""

from tournament.events.history import past_changes, records_of_changes
from tournament.events.models import Event
from tournament.pages.caching import wording
from tournament.pages.history.words import Told, told
from tournament.tournaments.remembering import remembered

_MOST_SHOWN = 50


def changes_of(event: Event) -> list[Told]:
    """The latest first."""
    key = "changes", event.number, *wording()
    return remembered(event.tournament, key, lambda: _read(event), lambda it: len(repr(it)))


def _read(event: Event) -> list[Told]:
    own = records_of_changes(event.tournament).filter(event_number=event.number)
    seqs = set(own.order_by("-seq").values_list("seq", flat=True)[:_MOST_SHOWN])
    return [told(change, event) for change in past_changes(event.tournament, seqs)][::-1]
