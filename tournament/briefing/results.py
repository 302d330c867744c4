"""What settled, and how its last price did."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext

from forecasting.questions import Continuous
from tournament.briefing.items import MOST_ITEMS, Item, Section, say
from tournament.events.models import Event, Events
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament

_PERCENTILES = (0.05, 0.25, 0.75, 0.95)
_LONG_SHOT = 0.25


class _Showing(NamedTuple):
    """How a last price did."""

    was_expected: bool
    """The outcome was the price's favourite, or lay in its middle half."""
    odds: float
    """The chance of that, by the price's own lights."""
    is_surprise: bool
    chance: float | None = None
    """What the price gave the outcome, unless that is a number or a date."""


def settled_since(tournament: Tournament, since: datetime) -> Events:
    """A correction is news again. History that was imported in the period is not."""
    is_recent = Q(is_imported=False) | Q(due_at__gt=since) | Q(known_at__gt=since)
    results = tournament.events.filter(settlements__is_current=True, settlements__since__gt=since)
    return results.filter(is_recent).exclude(resolution="").order_by("-settlements__since", "-pk")


def settled(events: Sequence[Event], quotes: dict[int, Quote]) -> Section:
    """Surprises come first. The note counts every result, so that they do not mislead."""
    showings = {
        it.pk: _showing(quotes[it.pk])
        for it in events
        if it.resolution == "resolved" and it.pk in quotes
    }
    surprises = {pk for pk, showing in showings.items() if showing.is_surprise}
    items = [
        Item(
            it,
            None,
            say("settled", event=it, quote=quotes.get(it.pk), showing=showings.get(it.pk)),
            gettext("A surprise") if it.pk in surprises else "",
        )
        for it in sorted(events, key=lambda it: it.pk not in surprises)[:MOST_ITEMS]
    ]
    choices = [it for it in showings.values() if it.chance is not None]
    ranges = [it for it in showings.values() if it.chance is None]
    note = say("record", has_items=bool(items), choices=_tally(choices), ranges=_tally(ranges))
    return Section("settled", gettext("What settled"), note, items, len(events))


def _tally(showings: Sequence[_Showing]) -> dict[str, int]:
    return {
        "all": len(showings),
        "hits": sum(it.was_expected for it in showings),
        "due": round(sum(it.odds for it in showings)),
    }


def _showing(quote: Quote) -> _Showing:
    question, outcome = quote.event.question, quote.event.outcome
    if isinstance(question, Continuous):
        at = question.outcome_position(outcome)
        least, low, high, most = question.quantiles(quote.price[None], _PERCENTILES)[0].tolist()
        return _Showing(low <= at <= high, 0.5, not least <= at <= most)
    chances = question.probabilities(quote.price).tolist()
    if chances[1:]:
        chance = chances[question.outcome_index(outcome)]
    else:
        chance = chances[0] if outcome == "yes" else 1 - chances[0]
        chances = [chance, 1 - chance]
    best = max(chances)
    has_favourite = chances.count(best) == 1
    is_surprise = chance < _LONG_SHOT and chance < best / 2
    return _Showing(has_favourite and chance == best, best * has_favourite, is_surprise, chance)
