"""What other pages say about a draw that waits. It needs `visit` in the context."""

from typing import Any

from django import template

from forecasting.receipts.records import FINAL
from tournament.draws.beacons import awaited_rounds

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
