"""Creating a tournament, the organiser's home, settings and finalising."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from forecasting.errors import InvalidInput
from tournament.draws.backlog import has_heartbeat, overdue_draws
from tournament.events import tournaments
from tournament.events.models import Event, Tournament
from tournament.events.search import with_status
from tournament.experts.accounts import require_may_organise
from tournament.pages.access import Visit, organiser_page, signed_in
from tournament.pages.forms.base import Form
from tournament.pages.forms.tournaments import NewTournamentForm, ProfileForm, TermsForm

_SHOWN = 15


def _show_refusal(error: InvalidInput, profile: Form, terms: Form) -> None:
    with (terms if error.field in terms.fields else profile).showing_refusals():
        raise error


@login_required
def create(request: HttpRequest) -> HttpResponse:
    require_may_organise(signed_in(request))
    profile, terms = NewTournamentForm(request.POST or None), TermsForm(request.POST or None)
    if profile.is_valid() and terms.is_valid():
        try:
            tournament = tournaments.create_tournament(
                signed_in(request), profile.chosen_slug(), profile.profile(), terms.terms()
            )
        except InvalidInput as error:
            _show_refusal(error, profile, terms)
        else:
            return redirect("manage", tournament.slug)
    return render(request, "manage/new.html", {"profile": profile, "terms_form": terms})


@organiser_page
def change_settings(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    is_frozen = (tournament.has_started or tournament.is_over) and "rule" not in visit.request.POST
    profile = ProfileForm.of(tournament, visit.posted)
    terms = TermsForm.of(tournament.terms, None if is_frozen else visit.posted)
    if profile.is_valid() and (is_frozen or terms.is_valid()):
        try:
            tournaments.change_tournament(
                tournament, profile.profile(), tournament.terms if is_frozen else terms.terms()
            )
        except InvalidInput as error:
            _show_refusal(error, profile, terms)
        else:
            messages.success(visit.request, "Saved.")
            return visit.redirect("manage")
    return visit.render(
        "manage/settings.html", profile=profile, terms_form=None if is_frozen else terms
    )


@organiser_page
def home(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    events = tournament.events.order_by("due_at", "number")
    statuses = ("draft", "scheduled", "open", "closed")
    counts = events.aggregate(
        published=Count("pk", filter=Q(is_published=True)),
        without_criteria=Count("pk", filter=Q(criteria="")),
        **{status: Count("pk", filter=with_status([status])) for status in statuses},
    )
    return visit.render(
        "manage/home.html",
        counts=counts,
        to_resolve=events.filter(with_status(["closed"]))[:_SHOWN],
        unpublished=events.filter(with_status(["draft", "scheduled"]))[:_SHOWN],
        requests=tournament.join_requests.count(),
        has_heartbeat=has_heartbeat(),
        overdue=overdue_draws().filter(tournament=tournament).count(),
        waiting=tournament.draws.exclude(waiting_reason="")
        .values_list("waiting_reason", flat=True)
        .first(),
        **_silence(tournament, events.filter(with_status(["open"])), counts["open"]),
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


@organiser_page
def finalise(visit: Visit) -> HttpResponse:
    form = Form(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            tournaments.finalise(visit.tournament)
            return visit.redirect("results")
    unsettled = visit.tournament.events.filter(is_published=True, resolution="").count()
    return visit.render("manage/finalise.html", form=form, unsettled=unsettled)
