"""What the Forecast page shows alike to every expert."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from django.core.paginator import Page, Paginator
from django.db.models.functions import Left, Length
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext

from tournament.comments.models import Comment
from tournament.entries.models import Entry
from tournament.events.models import Event, Events
from tournament.pages.caching import wording
from tournament.pages.forecast_text import headline
from tournament.pages.forecasts.outlooks import Outlook, outlooks_of
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered
from tournament.visibility import visible_quotes

EVENTS_PER_PAGE = 50
SHOWN_CRITERIA = 6000
"""In characters of HTML."""
_BYTES_EACH = 2000
_CONDITION = "condition_event", "condition_outcome"
_TIMES = "opens_at", "reveals_at", "scheduled_close", "closes_at", "known_at"


def for_cards(events: Events) -> Events:
    """Loads no more than a card shows."""
    shown = "tournament", "number", "title", "unit", "question_json", "group"
    states = "is_published", "is_imported", "is_unsealed", "crowd", "forecaster_count"
    return (
        events.only(*shown, *_TIMES, *_CONDITION, *states)
        .annotate(
            criteria_start=Left("criteria_html", SHOWN_CRITERIA + 1),
            criteria_length=Length("criteria"),
        )
        .order_by("closes_at", "position", "number")
    )


def next_deadline(event: Event, now: datetime) -> datetime:
    """The end of its blind part, then that of its scoring, and after that its close."""
    sooner = (moment for moment in (event.reveal, event.scoring_ends) if moment and now < moment)
    return next(sooner, event.closes_at)


@dataclass(frozen=True)
class ShownEvents:
    """All but the events themselves are by the event's id."""

    events: list[Event]
    quotes: dict[int, Quote]
    outlooks: dict[int, Outlook]
    clarifications: Mapping[int, str]
    """An event's condition and clarifications as HTML."""

    @classmethod
    def of(cls, tournament: Tournament, events: list[Event]) -> Self:
        quotes = visible_quotes(tournament, events) if tournament.terms.live_market else {}
        pinned = Comment.objects.pinned_to(events)
        clarifications = {
            event.pk: render_to_string(
                "forecasts/clarifications.html",
                {"event": event, "clarifications": pinned.get(event.pk)},
            )
            for event in events
            if event.condition or event.pk in pinned
        }
        return cls(events, quotes, outlooks_of(tournament, events, quotes), clarifications)

    @classmethod
    def alone(cls, event: Event, quotes: dict[int, Quote]) -> Self:
        """For the event's own page, which shows clarifications itself."""
        return cls([event], quotes, outlooks_of(event.tournament, [event], quotes), {})

    @cached_property
    def public(self) -> dict[int, dict[str, str]]:
        """By the event's number: the text that changes with time and the price, for any reader."""
        return {
            event.number: self.outlooks[event.pk].for_script
            | {"against": self.outlooks[event.pk].against, "price": self._price(event)}
            for event in self.events
        }

    def _price(self, event: Event) -> str:
        if quote := self.quotes.get(event.pk):
            return gettext("Price: %(price)s") % {"price": headline(quote.price, event)}
        return ""


def _due_first(events: Events, now: datetime) -> list[int]:
    """Their ids."""
    listed = events.only("tournament", "is_imported", *_TIMES).order_by(
        "closes_at", "position", "number"
    )
    return [event.pk for event in sorted(listed, key=lambda event: next_deadline(event, now))]


def open_page(entry: Entry, wanted: str) -> "tuple[Page[int], ShownEvents]":
    """A page of the events that ask the entry. Readers within the same second share it."""
    tournament, now = entry.tournament, timezone.now()
    number = int(wanted[:9]) if wanted.isdecimal() else 1

    def read() -> "tuple[Page[int], ShownEvents]":
        order = _due_first(tournament.events.open().asking(entry), now)
        page = Paginator(order, EVENTS_PER_PAGE).get_page(number)
        events = for_cards(tournament.events.all()).in_bulk(page)
        return page, ShownEvents.of(tournament, [events[pk] for pk in page if pk in events])

    return remembered(
        tournament,
        ("open events", entry.pk if tournament.terms.asks_one_expert else None, number, wording()),
        read,
        size=lambda found: sum(_BYTES_EACH + len(it.criteria_start) for it in found[1].events),
        stamp=(tournament.revision, int(now.timestamp())),
    )


def page_of_first_but(page: "Page[int]", ids: Container[int]) -> int | None:
    """The number of the first page, of the same list, that has any other event."""
    pages = (each for each in page.paginator if any(pk not in ids for pk in each))
    return next((each.number for each in pages), None)
