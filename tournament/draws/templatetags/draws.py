"""What other pages say about draws and the ledger. Each tag needs `visit` in the context."""

from typing import Any

from django import template

from forecasting.receipts.records import FINAL
from tournament.draws.beacons import awaited_rounds
from tournament.events.models import Event
from tournament.forecasts.models import Forecast

register = template.Library()


@register.inclusion_tag("draws/waiting.html", takes_context=True)
def awaited_beacon(context: dict[str, Any], number: int | None = None) -> dict[str, Any]:
    """For one draw, by its number. With none, for the first whose round the site cannot fetch."""
    visit = context["visit"]
    waiting = visit.tournament.draws.awaiting_beacon()
    waiting = (
        waiting.exclude(waiting_reason="") if number is None else waiting.filter(number=number)
    )
    return {
        "visit": visit,
        "tournament": visit.tournament,
        "awaited": next(iter(awaited_rounds(waiting, most=1)), None),
        "is_final": number == FINAL,
    }


@register.inclusion_tag("ledger/head.html", takes_context=True)
def head_to_keep(context: dict[str, Any], event: Event) -> dict[str, Any]:
    """The reader's counted forecast, with the hash that pins it."""
    visit = context["visit"]
    if not (event.is_counted and visit.entry):
        return {}
    closes = visit.tournament.ledger.filter(event_number=event.number, kind="close")
    return {
        "tournament": visit.tournament,
        "event": event,
        "entry": visit.entry,
        "forecast": Forecast.objects.filter(entry=visit.entry).counted(event).first(),
        "close": closes.only("seq", "hash", "tournament").first(),
    }
