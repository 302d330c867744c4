"""What may be shown of each event's price. It costs the same however many forecasts there are."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.db.models.functions import Abs

from forecasting.units import Floats, Ints
from tournament.events.models import Event
from tournament.prices.history import listed
from tournament.prices.models import Price, cut_at
from tournament.tournaments.models import Tournament

MOST_MOVED = Abs("price__change").desc(nulls_last=True)
"""For ordering events."""

_COLUMNS = (
    *("event", "row", "median", "forecasters", "change", "trend"),
    *("is_closing", "cut_at", "was_live"),
)


class Quote(NamedTuple):
    event: Event
    price: Ints
    """A forecast, as `median` is. Unless `has_price`, it is the median."""
    median: Ints
    """Empty in a live price, unless forecasts are open."""
    forecasters: int
    has_price: bool = True
    """Bandit mode has none, and for a moment after the close it is being worked out."""
    is_live: bool = False
    change: float | None = None
    """Over the last day, as a share of the scale. Only a live price has one."""
    trend: Floats = np.empty(0)
    was_live: bool = False
    """Its history was published as it came, and not worked out after the close."""
    shows_history: bool = True

    @property
    def listed_price(self) -> list[float] | None:
        return self._listed(self.price) if self.has_price else None

    @property
    def listed_median(self) -> list[float] | None:
        return self._listed(self.median) if self.median.size else None

    def _listed(self, row: Ints) -> list[float]:
        return listed(self.event.question, row[None], whole_percents=self.is_live)[0]


def quotes_of(tournament: Tournament, events: Collection[Event]) -> dict[int, Quote]:
    """By the event's id. Read it through `visibility.visible_quotes`."""
    shown = {event.pk: event for event in events}
    quotes = {
        pk: Quote(event, event.crowd, event.crowd, event.forecaster_count, has_price=False)
        for pk, event in shown.items()
        if event.crowd.size
    }
    if tournament.is_bandit:
        return quotes
    prices = Price.objects.filter(event__in=shown).values_list(*_COLUMNS)
    for pk, row, median, forecasters, change, trend, is_closing, cut, was_live in prices:
        event = shown[pk]
        if not row.size:
            continue
        if not (event.is_unsealed or is_closing):
            quotes[pk] = Quote(event, row, median, forecasters, True, True, change, trend, True)
        elif pk in quotes and is_closing and cut == cut_at(event.known_at, event.closes_at):
            quotes[pk] = quotes[pk]._replace(
                price=row, has_price=True, trend=trend, was_live=was_live
            )
    return quotes


def price_losses(tournament: Tournament) -> dict[int, float]:
    """Each resolved event's, by its number."""
    scored = Price.objects.filter(event__tournament=tournament, loss__isnull=False)
    return {
        number: loss
        for number, loss in scored.values_list("event__number", "loss")
        if loss is not None
    }
