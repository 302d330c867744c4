"""An event's page."""

from typing import Any

import numpy as np
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from forecasting.questions import Continuous
from forecasting.receipts import records
from forecasting.units import CERTAIN, WORST, microseconds
from tournament.draws.reading import official_forecast, public_draws, waiting_reason
from tournament.events.comments import comment, set_hidden
from tournament.events.forecasts import askable_events, shown_crowds
from tournament.events.models import Event
from tournament.events.visibility import visible_comments, visible_forecasts
from tournament.pages import plots
from tournament.pages.access import Visit, organiser_page, page_of, signed_in, tournament_page
from tournament.pages.forms.accounts import CommentForm
from tournament.pages.views.draws import ranking_rows
from tournament.pages.views.forecasting import slips_for
from tournament.storage import unpack

_OWN_HISTORY = 20
_SHOWN_PLACES = 8
_TRAIL_LENGTH = 50


@tournament_page
def show(visit: Visit, number: int) -> HttpResponse:
    return _page(visit, visit.event(number), CommentForm())


def _page(visit: Visit, event: Event, comment_form: CommentForm) -> HttpResponse:
    tournament, entry = visit.tournament, visit.entry
    may_forecast = entry and askable_events(tournament, entry).filter(pk=event.pk).exists()
    return visit.render(
        "event/event.html",
        event=event,
        slip=slips_for(visit, [event])[0] if may_forecast else None,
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
    was_asked = event.asked_id == visit.entry.pk or not visit.tournament.terms.asks_one_expert
    result = event.settlements.filter(is_current=True, status="resolved").first()
    if result and was_asked:
        row, number = unpack(result.losses), visit.entry.number
        part["own_loss"] = row[number if number < len(row) else 0] / WORST
    return part


def _revealed(visit: Visit, event: Event) -> dict[str, Any]:
    draw = public_draws(visit.tournament).filter(event=event).select_related("selected").first()
    official = official_forecast(draw) if draw else None
    charts, crowd = [], event.crowd_forecast
    if crowd is not None:
        charts = [plots.crowd_over_time(event), plots.spread_of_forecasts(event)]
        if isinstance(event.question, Continuous):
            cdfs = {"The crowd": crowd} | (
                {"Selected expert": official.probabilities} if official else {}
            )
            charts.append(plots.distributions(event, event.question, cdfs))
    closing = visit.tournament.ledger.filter(event_number=event.number, kind="close")
    return {
        "draw": draw,
        "official": official,
        "weighted": unpack(draw.weighted_crowd) / CERTAIN if draw and draw.weighted_crowd else None,
        "places": ranking_rows(draw, 0, _SHOWN_PLACES) if draw else [],
        "waiting": "" if draw else waiting_reason(visit.tournament, event.number),
        "charts": [chart for chart in charts if chart],
        "close_seq": closing.values_list("seq", flat=True).first(),
    }


def _trail(event: Event) -> list[records.Record]:
    changes = event.tournament.ledger.filter(
        event_number=event.number, kind__in=["edit", "resolution"]
    )
    return [
        records.read_record(line)
        for line in changes.order_by("-seq").values_list("line", flat=True)[:_TRAIL_LENGTH]
    ]


@login_required
@require_POST
@tournament_page
def add_comment(visit: Visit, number: int) -> HttpResponse:
    event, form = visit.event(number), CommentForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            comment(event, signed_in(visit.request), form.cleaned_data["text"])
            return redirect(f"{event.get_absolute_url()}?page=-1#discussion")
    return _page(visit, event, form)


@require_POST
@organiser_page
def hide_comment(visit: Visit, number: int, comment_id: int) -> HttpResponse:
    event = visit.event(number)
    shown = get_object_or_404(visible_comments(visit.viewer, event), pk=comment_id)
    set_hidden(shown, hidden="hide" in visit.posted)
    return redirect(f"{event.get_absolute_url()}#discussion")
