"""The three doors into a tournament."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from tournament.entries.admission import accept_invite, join
from tournament.entries.models import Entry, Invite
from tournament.pages.access import Visit, signed_in, tournament_page
from tournament.tournaments.models import Tournament


def _door(request: HttpRequest, tournament: Tournament) -> HttpResponse | None:
    """The page that asks for a click. None once a signed-in visitor has clicked."""
    if tournament.entries.of(request.user):
        return redirect("forecast", tournament.slug)
    if request.method == "POST" and request.user.is_authenticated:
        return None
    return render(request, "people/join.html", {"invited_to": tournament})


def _welcome(request: HttpRequest, tournament: Tournament, entry: Entry | None) -> HttpResponse:
    if entry is None:
        messages.success(
            request, f"You have asked to join {tournament.title}. An organiser will decide."
        )
        return redirect("home")
    messages.success(request, f"You are in, as entry {entry.number}.")
    return redirect("forecast", tournament.slug)


@login_required
@tournament_page
def ask(visit: Visit) -> HttpResponse:
    request, tournament = visit.request, visit.tournament
    return _door(request, tournament) or _welcome(
        request, tournament, join(tournament, signed_in(request))
    )


def by_link(request: HttpRequest, code: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, join_code=code)
    return _door(request, tournament) or _welcome(
        request, tournament, join(tournament, signed_in(request), code)
    )


def by_invite(request: HttpRequest, code: str) -> HttpResponse:
    invite = get_object_or_404(Invite, code=code)
    tournament = invite.tournament
    return _door(request, tournament) or _welcome(
        request, tournament, accept_invite(invite, signed_in(request))
    )
