"""Lists of events, each with its price and the reader's own forecast."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import Case, Exists, OuterRef, Q, When
from django.utils.translation import gettext_lazy

from tournament.entries.models import Entry
from tournament.events.models import LONG_TEXTS, Event, Events
from tournament.events.status import Status, has_status
from tournament.experts.models import Reader
from tournament.forecasts.models import Forecast
from tournament.prices.quotes import MOST_MOVED, Quote
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_quotes

SORTS = {
    "": gettext_lazy("In order"),
    "closing": gettext_lazy("Closing soon"),
    "moved": gettext_lazy("Most moved"),
    "unanswered": gettext_lazy("Unanswered"),
    "latest": gettext_lazy("Just closed"),
}


class Listed(NamedTuple):
    event: Event
    quote: Quote | None
    own: Forecast | None
    marks: str


def with_tournaments() -> Events:
    """For a list that spans several."""
    return Event.objects.select_related("tournament").defer(*LONG_TEXTS)


def listed(
    reader: Reader, events: Collection[Event], marks: Mapping[int | None, str] | None = None
) -> list[Listed]:
    """One query for the reader's forecasts, and one for each tournament's prices."""
    by_tournament: dict[Tournament, list[Event]] = defaultdict(list)
    for event in events:
        by_tournament[event.tournament].append(event)
    quotes: dict[int, Quote] = {}
    for tournament, its_events in by_tournament.items():
        quotes |= visible_quotes(tournament, its_events)
    own = Forecast.objects.by(reader).latest_of(events)
    marks = marks or {}
    return [Listed(it, quotes.get(it.pk), own.get(it.pk), marks.get(it.pk, "")) for it in events]


def awaiting(entry: Entry) -> Q:
    """The events that are open to this entry, and lack its forecast."""
    answered = Exists(Forecast.objects.filter(entry=entry, event=OuterRef("pk")))
    asked = entry.tournament.events.open().asking(entry)
    return Q(pk__in=asked.filter(~answered).values("pk"))


def sorts_for(tournament: Tournament, entry: Entry | None) -> dict[str, str]:
    useless = {
        "closing": tournament.is_over,
        "moved": tournament.is_over or not tournament.terms.live_market,
        "unanswered": tournament.is_over or entry is None,
    }
    return {name: str(label) for name, label in SORTS.items() if not useless.get(name)}


def _first(*conditions: Q) -> Case:
    places = (When(condition, then=place) for place, condition in enumerate(conditions))
    return Case(*places, default=len(conditions))


def sorted_by(sort: str, events: Events, entry: Entry | None) -> Events:
    """Open events come first, and the organiser's order settles the rest."""
    is_open = has_status(Status.OPEN)
    stages = is_open, has_status(Status.SCHEDULED, Status.DRAFT), has_status(Status.CLOSED)
    keys: dict[str, tuple[Any, ...]] = {
        "closing": (_first(*stages), "closes_at"),
        "moved": (_first(is_open), MOST_MOVED),
        "latest": ("-is_unsealed", "-closes_at"),
    }
    if entry and sort == "unanswered":
        keys[sort] = _first(awaiting(entry), *stages), "closes_at"
    return events.order_by(*keys.get(sort, [_first(*stages)]), "position", "number")
