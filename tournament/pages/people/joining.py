"""The door into a tournament, and the three addresses that lead to it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from forecasting.errors import NotAllowed
from tournament.entries.admission import join
from tournament.entries.applicants import may_forecast_waiting
from tournament.entries.joining import (
    JoinState,
    closed_to_all,
    is_shared_link,
    join_state,
    questions_for,
)
from tournament.entries.models import Entry, Invite
from tournament.experts.models import Expert
from tournament.pages.access import posted
from tournament.pages.people.forms import AnswersForm
from tournament.tournaments.consent import give_consent
from tournament.tournaments.models import Tournament
from tournament.visibility import find_tournament_to_join


def ask(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        tournament = find_tournament_to_join(request.user, slug)
    except Tournament.DoesNotExist:
        raise Http404 from None
    return _door(request, tournament)


def by_link(request: HttpRequest, code: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, join_code=code, is_staged=False)
    if not is_shared_link(tournament, code):
        raise Http404
    return _door(request, tournament, code)


def by_invite(request: HttpRequest, code: str) -> HttpResponse:
    invite = get_object_or_404(Invite, code=code)
    if invite.tournament.entries.admitted().of(request.user):
        return _door(request, invite.tournament)
    if invite.used_at:
        raise NotAllowed(gettext("This invite has already been used. If it was yours, sign in."))
    return _door(request, invite.tournament, code, invite)


def _door(
    request: HttpRequest, tournament: Tournament, code: str = "", invite: Invite | None = None
) -> HttpResponse:
    reader = request.user
    state = join_state(tournament, reader, code)
    is_for_another = invite is not None and not invite.is_for(reader)
    if is_for_another:
        state = closed_to_all(tournament) or JoinState.JOIN
    asks = state != JoinState.CLAIM and not (state.refusal or is_for_another or tournament.is_over)
    questions = questions_for(tournament, reader, code) if asks else []
    if state == JoinState.IN and not questions:
        return _onwards(tournament)
    form = AnswersForm(questions, posted(request))
    if isinstance(reader, Expert) and form.is_valid():
        with form.showing_refusals():
            entry = join(tournament, reader, code, form.answers)
            if "consent" in request.POST and tournament.requires_reasons:
                give_consent(tournament, reader)
            messages.success(request, _welcome(state, entry))
            return _onwards(tournament) if entry else redirect(request.path)
    may_start = may_forecast_waiting(tournament)
    return render(
        request,
        "people/join.html",
        {
            "invited_to": tournament,
            "state": state,
            "invite": invite,
            "is_for_another": is_for_another,
            "form": form,
            "may_forecast_waiting": may_start,
            "entry": tournament.entries.of(reader),
        },
    )


def _onwards(tournament: Tournament) -> HttpResponse:
    return redirect(tournament) if tournament.is_over else redirect("forecast", tournament.slug)


def _welcome(state: JoinState, entry: Entry | None) -> str:
    if entry is None or entry.is_waiting:
        return gettext("You have asked to join. An organiser will decide.")
    if state == JoinState.CLAIM:
        return gettext("Entry %(number)d is now yours.") % {"number": entry.number}
    if state == JoinState.IN:
        return gettext("Saved.")
    return gettext("You are in, as entry %(number)d.") % {"number": entry.number}
