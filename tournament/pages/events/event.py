"""An event's page."""

from typing import Any

import numpy as np
from django.http import HttpResponse

from forecasting.questions import Continuous
from forecasting.receipts import records
from forecasting.units import CERTAIN, microseconds
from tournament.draws.reading import official_forecast, waiting_reason
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.comments.forms import CommentForm
from tournament.pages.draws.draw import ranking_rows
from tournament.pages.forecasts.views import fields_for
from tournament.pages.prices.charts import crowd_over_time, distributions, spread_of_forecasts
from tournament.prices.crowds import shown_crowds
from tournament.visibility import visible_comments, visible_forecasts

_OWN_HISTORY = 20
_SHOWN_PLACES = 8
_TRAIL_LENGTH = 50


@tournament_page
def show(visit: Visit, number: int) -> HttpResponse:
    return event_page(visit, visit.event(number), CommentForm())


def event_page(visit: Visit, event: Event, comment_form: CommentForm) -> HttpResponse:
    tournament, entry = visit.tournament, visit.entry
    may_forecast = entry and event.status is Status.OPEN and event.asks(entry)
    return visit.render(
        "events/event.html",
        event=event,
        fields=fields_for(visit, [event])[0] if may_forecast else None,
        crowd=shown_crowds(tournament, [event]).get(event.pk),
        page=page_of(visit.request, visible_comments(visit.viewer, event), 30),
        comment_form=comment_form,
        trail=_trail(event),
        **_own_part(visit, event),
        **(_revealed(visit, event) if event.is_counted else {}),
    )


def _own_part(visit: Visit, event: Event) -> dict[str, Any]:
    if visit.entry is None:
        return {}
    own = (
        visible_forecasts(visit.viewer)
        .filter(event=event, entry=visit.entry)
        .order_by("-at", "-pk")
    )
    known = microseconds(event.known_at) if event.known_at else np.inf
    part: dict[str, Any] = {
        "own": [(forecast, forecast.at >= known) for forecast in own[:_OWN_HISTORY]]
    }
    result = event.settlements.scoring().first()
    if result and event.asks(visit.entry):
        part["own_loss"] = result.loss_of(visit.entry)
    return part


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
    closing = visit.tournament.ledger.filter(event_number=event.number, kind="close")
    return {
        "draw": draw,
        "official": official,
        "weighted": draw.weighted_crowd / CERTAIN if draw and draw.weighted_crowd.size else None,
        "places": ranking_rows(draw, 0, _SHOWN_PLACES) if draw else [],
        "waiting": "" if draw else waiting_reason(visit.tournament, event.number),
        "charts": [chart for chart in charts if chart],
        "close_seq": closing.values_list("seq", flat=True).first(),
    }


def _trail(event: Event) -> list[records.Record]:
    changes = event.tournament.ledger.filter(
        event_number=event.number, kind__in=["edit", "resolution"]
    )
    return [row.record for row in changes.order_by("-seq")[:_TRAIL_LENGTH]]
