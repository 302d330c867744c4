"""The form that holds an expert's cards."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models.functions import Left
from django.utils import timezone
from django.utils.safestring import mark_safe

from tournament.comments.models import Comment
from tournament.entries.models import Entry
from tournament.events.models import Event, Events
from tournament.forecasts.models import Forecast
from tournament.pages.access import Visit
from tournament.pages.forecasts import drafts
from tournament.pages.forecasts.cards import SHOWN_CRITERIA, Card
from tournament.pages.forecasts.forms import Typed
from tournament.pages.forecasts.preview import preview_of
from tournament.pages.forecasts.stakes import stakes_on
from tournament.prices.bankrolls import bankroll_of
from tournament.prices.quotes import quotes_of


def for_cards(events: Events) -> Events:
    """Loads no more than a card shows."""
    fields = "tournament", "number", "title", "unit", "question_json", "group", "closes_at"
    return (
        events.only(*fields, "is_counted", "known_at", "crowd", "forecaster_count")
        .annotate(criteria_start=Left("criteria", SHOWN_CRITERIA + 1))
        .order_by("closes_at", "number")
    )


def form_context(
    visit: Visit,
    entry: Entry,
    events: Sequence[Event],
    unsaved: Mapping[int, Typed],
    *,
    is_alone: bool = False,
) -> dict[str, Any]:
    """For forecasts/form.html."""
    tournament = visit.tournament
    forecasts = Forecast.objects.filter(entry=entry).latest_of(events)
    reasons = Comment.objects.rationales_of(entry, [event.pk for event in events])
    pinned = {} if is_alone else Comment.objects.pinned_to(events)
    quotes = quotes_of(tournament, events) if tournament.terms.live_market else {}
    bankroll = bankroll_of(tournament, entry.number)
    stakes = {} if bankroll is None else stakes_on(tournament, bankroll, events, quotes)
    cards = [
        Card(
            event,
            forecasts.get(event.pk),
            reasons.get(event.pk, ""),
            pinned.get(event.pk, ()),
            quotes.get(event.pk),
            stakes.get(event.pk),
            unsaved.get(event.number),
        )
        for event in events
    ]
    shared = tournament.get_absolute_url(), timezone.now(), timezone.get_current_timezone()
    html = [
        card.html(*shared, preview_of(card.event, card.forecast, card.stake) if is_alone else None)
        for card in cards
    ]
    return {
        "cards": mark_safe("".join(html)),
        "is_alone": is_alone,
        "action": f"{events[0].get_absolute_url()}forecast/"
        if is_alone
        else visit.request.get_full_path(),
        "seen": max((forecast.pk for forecast in forecasts.values()), default=0),
        "answered": len(forecasts),
        "unanswered": next((card.event.number for card in cards if not card.forecast), None),
        "bankroll": bankroll,
        "owner": drafts.owner_mark(visit.request),
        "draft_key": drafts.browser_key(visit.request),
    }
