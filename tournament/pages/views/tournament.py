"""A tournament's front page and its rules."""

from django.db.models import Case, F, When
from django.http import HttpResponse

from forecasting.prizes import split_luck
from forecasting.questions import KINDS
from tournament.events.forecasts import askable_events, shown_crowds, standing_forecasts
from tournament.events.search import STATUSES, filter_events, with_status
from tournament.events.visibility import visible_events
from tournament.pages.access import Visit, page_of, query, tournament_page


@tournament_page
def overview(visit: Visit) -> HttpResponse:
    request, tournament = visit.request, visit.tournament
    events = filter_events(
        visible_events(visit.viewer, tournament),
        search=query(request, "q"),
        **{name: query(request, name) for name in ("status", "kind", "tag")},
    )
    upcoming_close = Case(When(with_status(["open", "scheduled"]), then="closes_at"))
    ordered = events.order_by(upcoming_close.asc(nulls_last=True), F("closes_at").desc(), "-number")
    page = page_of(request, ordered.defer("description", "criteria", "search_text"), 30)
    crowds, own = shown_crowds(tournament, page), standing_forecasts(visit.viewer, page)
    unanswered = 0
    if visit.entry:
        unanswered = (
            askable_events(tournament, visit.entry)
            .exclude(pk__in=visit.entry.forecasts.values("event"))
            .count()
        )
    return visit.render(
        "tournament/overview.html",
        page=page,
        rows=[(event, crowds.get(event.pk), own.get(event.pk)) for event in page],
        unanswered=unanswered,
        statuses=[status for status in STATUSES if status != "draft" or visit.is_organiser],
        kinds={name: kind.label for name, kind in KINDS.items()},
    )


@tournament_page
def rules(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    experts = tournament.entries.filter(excluded_at=None).count()
    events = tournament.events.filter(is_published=True).count()
    return visit.render(
        "tournament/rules.html",
        rule=tournament.terms.draw_rule("round", roster=experts),
        luck=split_luck(events, experts),
    )
