"""The form that holds an expert's cards."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from tournament.comments import publishing
from tournament.comments.models import Comment
from tournament.entries.models import Entry
from tournament.forecasts.reading import OwnForecast, histories_of
from tournament.inbox.drift import has_drifted
from tournament.pages.access import Visit
from tournament.pages.caching import wording
from tournament.pages.forecasts import drafts
from tournament.pages.forecasts.cards import Card
from tournament.pages.forecasts.forms import CardEdit
from tournament.pages.forecasts.preview import preview_of
from tournament.pages.forecasts.script_words import script_words
from tournament.pages.forecasts.shown_events import ShownEvents, next_deadline
from tournament.pages.forecasts.stakes import stakes_on
from tournament.pages.inbox.parts import marks_on
from tournament.prices.bankrolls import bankroll_of
from tournament.prices.quotes import Quote

_IN_VIEW = 10
"""The days that begin after this many cards are folded away."""


class Day(NamedTuple):
    due: date
    closes: date
    events: int
    cards: str
    is_in_view: bool


def form_context(
    visit: Visit,
    entry: Entry,
    shown: ShownEvents,
    unsaved: Mapping[int, CardEdit],
    *,
    is_alone: bool = False,
) -> dict[str, Any]:
    """For forecasts/form.html."""
    tournament, events = visit.tournament, shown.events
    histories = histories_of(entry, events)
    forecasts = {pk: history[-1] for pk, history in histories.items()}
    reasons = Comment.objects.rationales(entry, events)
    may_publish = reasons and publishing.is_offered(tournament.terms)
    published = publishing.published_rationales(entry, events) if may_publish else set()
    stakes = stakes_on(entry, shown.outlooks, histories)
    marks = {} if is_alone else marks_on(visit, events)
    cards = [
        Card(
            event,
            forecasts.get(event.pk),
            reasons.get(event.pk, ""),
            event.pk in published,
            shown.clarifications.get(event.pk, ""),
            shown.public[event.number],
            stakes.get(event.pk),
            unsaved.get(event.number),
            marks.get(event.pk, ""),
            _has_drifted(forecasts.get(event.pk), shown.quotes.get(event.pk)),
        )
        for event in events
    ]
    now = timezone.now()
    shared = tournament.get_absolute_url(), now, wording()
    html = [
        card.html(*shared, preview_of(card.event, card.forecast, card.stake) if is_alone else None)
        for card in cards
    ]
    is_long = len(cards) > _IN_VIEW and not unsaved
    return {
        "cards": mark_safe("".join(html)),
        "days": _by_day(cards, html, now) if is_long else None,
        "now": int(now.timestamp() * 1000),
        "is_alone": is_alone,
        "words": script_words(get_language()),
        "action": f"{events[0].get_absolute_url()}forecast/"
        if is_alone
        else visit.request.get_full_path(),
        "seen": max((it.id for history in histories.values() for it in history), default=0),
        "answered": len(forecasts),
        "unanswered": next((card.event.number for card in cards if not card.forecast), None),
        "bankroll": bankroll_of(tournament, entry.number),
        "owner": drafts.owner_mark(visit.request),
        "draft_key": drafts.browser_key(visit.request),
    }


def _has_drifted(forecast: OwnForecast | None, quote: Quote | None) -> bool:
    if forecast is None or quote is None:
        return False
    return has_drifted(quote.event.question, forecast.values, forecast.at, quote.price)


def _by_day(cards: Sequence[Card], html: Sequence[str], now: datetime) -> list[Day]:
    """By the close too, since a whole season's blind parts may end on one day."""
    zone, days, start = timezone.get_current_timezone(), [], 0
    moments = ((next_deadline(card.event, now), card.event.closes_at) for card in cards)
    dates = ([it.astimezone(zone).date() for it in pair] for pair in moments)
    for (due, closes), alike in groupby(dates):
        end = start + len(list(alike))
        joined = mark_safe("".join(html[start:end]))
        days.append(Day(due, closes, end - start, joined, start < _IN_VIEW))
        start = end
    return days
