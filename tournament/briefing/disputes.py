"""What is disputed. Where forecasts are sealed, only the published price can hint at it."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext

from forecasting.crowd import SPREAD_BINS
from forecasting.curves import SPAN
from forecasting.prices import leading_level, levels_of
from forecasting.questions import Continuous, Date, MultipleChoice, Question
from forecasting.units import Floats, microseconds
from tournament.briefing.items import MOST_ITEMS, Item, Section, say
from tournament.briefing.moves import comparable_from
from tournament.prices.models import Price
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament

LEAST_EXPERTS = 5
LEAST_GAP = 0.2
"""Between the lowest quarter of the experts and the highest, as a probability."""
LEAST_SWING = 0.1
CLOSE_CALL = 60 / 40
"""The likeliest outcome is at most so many times as likely as the next."""


class _Doubt(NamedTuple):
    size: float
    mark: str
    template: str
    facts: dict[str, Any]


def disputed(tournament: Tournament, quotes: Sequence[Quote], since: datetime) -> Section:
    """Experts who disagree come first, then prices that swung, then close calls."""
    by_event = {quote.event.pk: quote for quote in quotes}
    columns = "event", "spread", "spread_ends", "outline", "outline_times"
    found = []
    for price in Price.objects.filter(event__in=by_event).only(*columns).order_by("event"):
        quote = by_event[price.event_id]
        doubts: tuple[_Doubt | None, ...]
        if quote.is_live and not tournament.terms.open_forecasts:
            doubts = (
                None,
                _swing(quote, price, comparable_from(quote.event, since)),
                _close_call(quote),
            )
        else:
            doubts = _split(quote, price), None, None
        found += [(rank, it, quote) for rank, it in enumerate(doubts) if it][:1]
    found.sort(key=lambda each: (each[0], -each[1].size))
    items = [
        Item(quote.event, quote, say(it.template, event=quote.event, **it.facts), it.mark)
        for _, it, quote in found[:MOST_ITEMS]
    ]
    note = say(
        "disputes",
        terms=tournament.terms,
        has_items=bool(items),
        has_prices=bool(quotes),
        least=LEAST_EXPERTS,
    )
    return Section("disputed", gettext("What is disputed"), note, items, len(found))


def _option(question: Question, place: int) -> str:
    return question.options[place] if isinstance(question, MultipleChoice) else ""


def _split(quote: Quote, price: Price) -> _Doubt | None:
    """From the histograms on the event's page, so that its counts can be checked there."""
    histograms, question = price.histograms, quote.event.question
    if not histograms.size or (experts := int(histograms[0].sum())) < LEAST_EXPERTS:
        return None
    # How many tenths, from each end, it takes to hold a quarter of the experts.
    from_each_end = np.stack([histograms, histograms[:, ::-1]]).cumsum(axis=2)
    lows, highs = (4 * from_each_end < experts).sum(axis=2) + 1
    place = int((lows + highs).argmin())
    low, high = int(lows[place]), SPREAD_BINS - int(highs[place])
    gap, edges = (high - low) / SPREAD_BINS, np.array([low, high]) / SPREAD_BINS
    if isinstance(question, Continuous):
        start, end = price.spread_ends / SPAN
        first, _, third = levels_of(question, quote.price[None])[0]
        # Two camps that lie the price's own middle half apart count as 25 points apart.
        gap *= (end - start) / max(4 * (third - first), 1e-6)
        edges = start + edges * (end - start)
    if round(gap, 6) < LEAST_GAP:
        return None
    counts = {"below": histograms[place, :low].sum(), "above": histograms[place, high:].sum()}
    facts = _between(question, edges, place) | counts | {"experts": experts}
    return _Doubt(gap, gettext("Experts disagree"), "split", facts)


def _between(question: Question, ends: Floats, place: int) -> dict[str, Any]:
    shares = ends.clip(0, 1).tolist()
    low, high = _roughly(question, shares) if isinstance(question, Continuous) else shares
    is_range = isinstance(question, Continuous)
    return {"low": low, "high": high, "is_range": is_range, "option": _option(question, place)}


def _roughly(question: Continuous, shares: list[float]) -> list[str]:
    """Two values, with the digits that it takes to tell them well apart."""
    values = [question.value_at(share) for share in shares]
    if isinstance(question, Date):
        return values
    low, high = map(Decimal, values)
    step = Decimal(1).scaleb(((high - low) / 5).adjusted())
    # On a logarithmic scale the lower may be far smaller than the step.
    rounded = (round(it / step) * step if abs(it) > 5 * step else it for it in (low, high))
    return [f"{it.normalize():f}" for it in rounded]


def _swing(quote: Quote, price: Price, since: datetime) -> _Doubt | None:
    """The lesser of the price's longest rise and its longest fall."""
    question = quote.event.question
    start = max(0, int(np.searchsorted(price.outline_times, microseconds(since), "right")) - 1)
    if len(levels := price.levels[start:]) < 3:
        return None
    place = leading_level(question, levels[-1])
    path = levels[:, place]
    rise, fall = path - np.minimum.accumulate(path), np.maximum.accumulate(path) - path
    if (size := round(float(min(rise.max(), fall.max())), 6)) < LEAST_SWING:
        return None
    facts = _between(question, np.array([path.min(), path.max()]), place)
    # Translators: of a price that rose and fell.
    return _Doubt(size, gettext("Went both ways"), "swing", facts)


def _close_call(quote: Quote) -> _Doubt | None:
    question = quote.event.question
    if isinstance(question, Continuous):
        return None
    chances = question.probabilities(quote.price).tolist()
    second, first = sorted(chances if chances[1:] else [chances[0], 1 - chances[0]])[-2:]
    if round(first - second * CLOSE_CALL, 6) > 0:
        return None
    return _Doubt(second - first, gettext("Too close to call"), "close_call", {"quote": quote})
