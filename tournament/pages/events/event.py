"""An event's page. Prices, forecasts and comments each supply their own part of it."""

from collections.abc import Hashable, Iterable
from typing import Any

from django.db.models import Max, Sum
from django.http import HttpResponse
from django.utils import timezone

from tournament.draws.reading import selected_forecast
from tournament.events.models import Event
from tournament.pages.access import Visit, tournament_page
from tournament.pages.caching import same_for_strangers
from tournament.pages.comments import parts as comments
from tournament.pages.events.share_card import summary_of
from tournament.pages.forecasts import parts as forecasts
from tournament.pages.history.parts import changes_of
from tournament.pages.inbox import parts as inbox
from tournament.pages.manage.conditionals import sides_of
from tournament.pages.prices.box import price_box
from tournament.pages.prices.charts import forecast_charts
from tournament.prices.models import Price
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament
from tournament.visibility import public_comments


@tournament_page
def show(visit: Visit, number: int) -> HttpResponse:
    return same_for_strangers(
        visit, lambda: _page(visit, number), lambda: _unrevised(visit.tournament, number)
    )


def _unrevised(tournament: Tournament, number: int) -> Hashable:
    """Whether the event has opened and closed, and what tells that its price or comments moved.

    Nothing sealed is in it, or a page that is drawn afresh would tell when someone had saved.
    """
    rows = Event.objects.filter(tournament=tournament, number=number).values_list(
        "pk", "opens_at", "closes_at", *(f"price__{name}" for name in Price.TELLING)
    )
    now = timezone.now()
    return tuple(
        (opens_at and opens_at <= now, closes_at <= now, *price, *_talk(tournament, pk))
        for pk, opens_at, closes_at, *price in rows
    )


def _talk(tournament: Tournament, event_id: int) -> Iterable[Hashable]:
    shown = public_comments(tournament).filter(event=event_id)
    return shown.aggregate(Sum("pk"), Max("written_at"), Max("edited_at")).values()


def _page(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    box = price_box(visit.tournament, event, visit)
    own = forecasts.event_context(visit, event, box.quote)
    response = visit.render(
        "events/event.html",
        event=event,
        box=box,
        share_line=summary_of(event, box.quote),
        sides=sides_of(visit, event),
        changes=changes_of(event),
        **own,
        **inbox.event_context(visit, event),
        **comments.event_context(visit, event),
        **(_selection(event, box.quote) if event.is_unsealed else _while_open(event, box.quote)),
    )
    if "forecast_form" in own:  # or Back would show an old forecast as saved
        response["Cache-Control"] = "private, no-store"
    return response


def _while_open(event: Event, quote: Quote | None) -> dict[str, Any]:
    return (
        {"charts": forecast_charts(event, quote)} if event.tournament.terms.open_forecasts else {}
    )


def _selection(event: Event, quote: Quote | None) -> dict[str, Any]:
    draw = event.tournament.draws.public().filter(event=event).select_related("selected").first()
    selected = selected_forecast(draw) if draw else None
    official = selected.values if selected and event.tournament.is_bandit else None
    return {
        "draw": draw,
        "selected_forecast": selected,
        "charts": forecast_charts(event, quote, official),
    }
