"""An event's page."""

from typing import Any

from django.http import HttpResponse

from forecasting.questions import Continuous
from forecasting.receipts import records
from forecasting.units import CERTAIN
from tournament.draws.reading import official_forecast, waiting_reason
from tournament.events.models import Event
from tournament.pages.access import Visit, tournament_page
from tournament.pages.comments import parts as comment_parts
from tournament.pages.draws.draw import ranking_rows
from tournament.pages.forecasts import parts as forecast_parts
from tournament.pages.prices.charts import crowd_over_time, distributions, spread_of_forecasts
from tournament.prices.crowds import shown_crowds

_SHOWN_PLACES = 8
_TRAIL_LENGTH = 50


@tournament_page
def show(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    forecasts = forecast_parts.event_context(visit, event)
    response = visit.render(
        "events/event.html",
        event=event,
        crowd=shown_crowds(visit.tournament, [event]).get(event.pk),
        trail=_trail(event),
        **forecasts,
        **comment_parts.event_context(visit, event),
        **(_revealed(visit, event) if event.is_counted else {}),
    )
    if "forecast_form" in forecasts:  # or Back would show an old forecast as saved
        response["Cache-Control"] = "private, no-store"
    return response


def _revealed(visit: Visit, event: Event) -> dict[str, Any]:
    draw = visit.tournament.draws.public().filter(event=event).select_related("selected").first()
    official = official_forecast(draw) if draw else None
    charts, crowd = [], event.crowd_forecast
    if crowd is not None:
        charts = [crowd_over_time(event), spread_of_forecasts(event)]
        if isinstance(event.question, Continuous):
            cdfs = {"The crowd": crowd} | (
                {"Selected expert": official.probabilities} if official else {}
            )
            charts.append(distributions(event, event.question, cdfs))
    return {
        "draw": draw,
        "official": official,
        "weighted": draw.weighted_crowd / CERTAIN if draw and draw.weighted_crowd.size else None,
        "places": ranking_rows(draw, 0, _SHOWN_PLACES) if draw else [],
        "waiting": "" if draw else waiting_reason(visit.tournament, event.number),
        "charts": [chart for chart in charts if chart],
    }


def _trail(event: Event) -> list[records.Record]:
    changes = event.tournament.ledger.filter(
        event_number=event.number, kind__in=["edit", "resolution"]
    )
    return [row.record for row in changes.order_by("-seq")[:_TRAIL_LENGTH]]
