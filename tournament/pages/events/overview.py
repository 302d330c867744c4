"""A tournament's front page."""

from django.db.models import Case, F, When
from django.http import HttpResponse

from forecasting.questions import KINDS
from tournament.events.status import Status, has_status
from tournament.forecasts.models import Forecast
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.prices.crowds import shown_crowds
from tournament.visibility import visible_events


@tournament_page
def overview(visit: Visit) -> HttpResponse:
    request, tournament = visit.request, visit.tournament
    events = visible_events(visit.viewer, tournament).matching(
        search=query(request, "q"),
        **{name: query(request, name) for name in ("status", "kind", "tag")},
    )
    upcoming_close = Case(When(has_status(Status.OPEN, Status.SCHEDULED), then="closes_at"))
    ordered = events.order_by(upcoming_close.asc(nulls_last=True), F("closes_at").desc(), "-number")
    page = page_of(request, ordered.defer("description", "criteria", "search_text"), 30)
    crowds, own = shown_crowds(tournament, page), Forecast.objects.by(visit.viewer).latest_of(page)
    unanswered = 0
    if visit.entry:
        unanswered = (
            tournament.events.open()
            .asking(visit.entry)
            .exclude(pk__in=visit.entry.forecasts.values("event"))
            .count()
        )
    return visit.render(
        "events/overview.html",
        page=page,
        rows=[(event, crowds.get(event.pk), own.get(event.pk)) for event in page],
        unanswered=unanswered,
        statuses=[status for status in Status if status is not Status.DRAFT or visit.is_organiser],
        kinds={name: kind.label for name, kind in KINDS.items()},
    )
