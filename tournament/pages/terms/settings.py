"""Creating a tournament, and changing its settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from forecasting.errors import InvalidInput
from tournament.experts.accounts import require_may_organise
from tournament.pages.access import Visit, organiser_page, signed_in
from tournament.pages.forms import Form
from tournament.pages.terms.forms import NewTournamentForm, ProfileForm, TermsForm
from tournament.tournaments import founding, settings


def _show_refusal(error: InvalidInput, profile: Form, terms: Form) -> None:
    with (terms if error.field in terms.fields else profile).showing_refusals():
        raise error


@login_required
def create(request: HttpRequest) -> HttpResponse:
    require_may_organise(signed_in(request))
    profile, terms = NewTournamentForm(request.POST or None), TermsForm(request.POST or None)
    if profile.is_valid() and terms.is_valid():
        try:
            tournament = founding.create_tournament(
                signed_in(request), profile.chosen_slug(), profile.profile(), terms.terms()
            )
        except InvalidInput as error:
            _show_refusal(error, profile, terms)
        else:
            return redirect("manage", tournament.slug)
    return render(request, "terms/new.html", {"profile": profile, "terms_form": terms})


@organiser_page
def change_settings(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    is_frozen = (tournament.has_started or tournament.is_over) and "rule" not in visit.request.POST
    profile = ProfileForm.of(tournament, visit.posted)
    terms = TermsForm.of(tournament.terms, None if is_frozen else visit.posted)
    if profile.is_valid() and (is_frozen or terms.is_valid()):
        try:
            settings.change_tournament(
                tournament, profile.profile(), tournament.terms if is_frozen else terms.terms()
            )
        except InvalidInput as error:
            _show_refusal(error, profile, terms)
        else:
            messages.success(visit.request, "Saved.")
            return visit.redirect("manage")
    return visit.render(
        "terms/settings.html", profile=profile, terms_form=None if is_frozen else terms
    )
