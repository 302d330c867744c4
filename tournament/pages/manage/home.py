"""The organiser's home, and deleting the tournament."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from forecasting.files.text import plural
from tournament.comments.models import Comment
from tournament.draws.backlog import overdue_draws
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.status import Status, has_status
from tournament.forecasts.models import Forecast
from tournament.machinery.heartbeat import has_heartbeat
from tournament.pages.access import Visit, organiser_page, signed_in
from tournament.pages.change_forms import ChangeForm, Fact, locked
from tournament.series.seasons import has_next_season
from tournament.tournaments import deleting
from tournament.tournaments.models import Tournament

_SHOWN = 10


class DeletionForm(ChangeForm):
    def __init__(self, data: Any, tournament: Tournament) -> None:
        super().__init__(data)
        self.tournament = tournament

    def facts(self) -> Mapping[str, Fact]:
        return {
            "Events": plural(self.tournament.events.count(), "event"),
            "Experts": plural(self.tournament.entries.count(), "expert"),
        }


@organiser_page
def home(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    events = tournament.events.defer(*LONG_TEXTS).order_by("due_at", "number")
    statuses = ("draft", "scheduled", "open", "closed")
    counts = events.aggregate(
        published=Count("pk", filter=Q(is_published=True)),
        settled=Count("pk", filter=~Q(resolution="")),
        without_criteria=Count("pk", filter=Q(criteria="")),
        **{status: Count("pk", filter=has_status(status)) for status in statuses},
    )
    questions = Comment.objects.filter(event__tournament=tournament).unanswered()
    return visit.render(
        "manage/home.html",
        counts=counts,
        to_resolve=events.with_status(Status.CLOSED)[:_SHOWN],
        unpublished=events.with_status(Status.DRAFT, Status.SCHEDULED).in_order()[:_SHOWN],
        applicants=tournament.join_requests.waiting().count(),
        suggestions=tournament.suggestions.waiting().count(),
        questions=questions.select_related("event__tournament").order_by("pk")[:_SHOWN],
        has_heartbeat=has_heartbeat(),
        overdue=overdue_draws().filter(tournament=tournament).count(),
        has_next_season=has_next_season(tournament),
        may_delete=not deleting.has_others_forecasts(tournament, signed_in(visit.request)),
        **_silence(tournament, events.open(), counts["open"]),
    )


def _silence(tournament: Tournament, open_events: QuerySet[Event], count: int) -> dict[str, Any]:
    """Who has not answered. In bandit mode that would tell who was selected."""
    if tournament.is_bandit or not count:
        return {}
    given = Forecast.objects.filter(event__in=open_events.order_by().values("pk"))
    answers = dict(given.values_list("entry").annotate(Count("event", distinct=True)))
    entries = tournament.entries.not_excluded().filter(expert__isnull=False)
    behind = [
        (answers.get(pk, 0), name)
        for pk, name in entries.values_list("pk", "name")
        if answers.get(pk, 0) < count
    ]
    return {"silent": sorted(behind)[:_SHOWN], "silent_count": len(behind)}


@organiser_page
def delete(visit: Visit) -> HttpResponse:
    with locked(visit.request, visit.tournament):
        form = DeletionForm(visit.posted, visit.tournament)
        if form.is_valid():
            deleting.delete_tournament(visit.tournament, signed_in(visit.request))
            messages.success(visit.request, f"“{visit.tournament.title}” is deleted.")
            return redirect("/")
    return visit.render("manage/delete.html", form=form)
