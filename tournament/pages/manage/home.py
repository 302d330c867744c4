"""The organiser's home."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse

from tournament.draws.backlog import overdue_draws
from tournament.events.models import Event
from tournament.events.status import Status, has_status
from tournament.operating.heartbeat import has_heartbeat
from tournament.pages.access import Visit, organiser_page
from tournament.tournaments.models import Tournament

_SHOWN = 15


@organiser_page
def home(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    events = tournament.events.order_by("due_at", "number")
    statuses = ("draft", "scheduled", "open", "closed")
    counts = events.aggregate(
        published=Count("pk", filter=Q(is_published=True)),
        without_criteria=Count("pk", filter=Q(criteria="")),
        **{status: Count("pk", filter=has_status(status)) for status in statuses},
    )
    return visit.render(
        "manage/home.html",
        counts=counts,
        to_resolve=events.with_status(Status.CLOSED)[:_SHOWN],
        unpublished=events.with_status(Status.DRAFT, Status.SCHEDULED)[:_SHOWN],
        requests=tournament.join_requests.count(),
        has_heartbeat=has_heartbeat(),
        overdue=overdue_draws().filter(tournament=tournament).count(),
        waiting=tournament.draws.exclude(waiting_reason="")
        .values_list("waiting_reason", flat=True)
        .first(),
        **_silence(tournament, events.open(), counts["open"]),
    )


def _silence(tournament: Tournament, open_events: QuerySet[Event], count: int) -> dict[str, Any]:
    """Who has not answered. In bandit mode that would tell who was selected."""
    if tournament.is_bandit or not count:
        return {}
    answers = Count(
        "forecasts__event", filter=Q(forecasts__event__in=open_events.values("pk")), distinct=True
    )
    behind = (
        tournament.entries.filter(excluded_at=None, expert__isnull=False)
        .annotate(answers=answers)
        .filter(answers__lt=count)
    )
    return {"silent": behind.order_by("answers", "number")[:_SHOWN], "silent_count": behind.count()}
