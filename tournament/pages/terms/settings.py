"""Creating a tournament, and changing its settings."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from forecasting.errors import InvalidInput
from tournament.experts.accounts import require_may_organise
from tournament.pages.access import Visit, organiser_page, posted, query, signed_in
from tournament.pages.forms import Form
from tournament.pages.terms.forms import TermsForm
from tournament.pages.terms.kinds import KINDS, USUAL_KIND, Kind
from tournament.pages.terms.profile import NewTournamentForm, ProfileForm
from tournament.tournaments import founding, settings
from tournament.tournaments.changes import differences
from tournament.tournaments.settings import Settings


def _show_refusal(error: InvalidInput, profile: Form, terms: Form) -> None:
    with (terms if terms.is_bound and error.field in terms.fields else profile).showing_refusals():
        raise error


def _forms_for(kind: Kind, data: Any) -> tuple[NewTournamentForm, TermsForm]:
    return NewTournamentForm.of(kind.profile, data), TermsForm.of(kind.terms, data)


@login_required
def create(request: HttpRequest) -> HttpResponse:
    require_may_organise(signed_in(request))
    name = name if (name := query(request, "kind")) in KINDS else USUAL_KIND
    profile, terms = _forms_for(KINDS[name], posted(request))
    if request.POST.get("other_kind") in KINDS:
        name, touched = request.POST["other_kind"], (profile.touched(), terms.touched())
        profile, terms = _forms_for(KINDS[name], None)
        profile.initial.update(touched[0])
        terms.initial.update(touched[1])
    elif "compare" in request.POST:
        profile.errors.clear()  # a form that is sent for its figures may well lack a title yet
    elif profile.is_valid() and terms.is_valid():
        try:
            tournament = founding.create_tournament(
                signed_in(request), profile.chosen_slug(), profile.profile(), terms.terms()
            )
        except InvalidInput as error:
            _show_refusal(error, profile, terms)
        else:
            return redirect("manage", tournament.slug)
    context = {"kinds": KINDS, "kind_name": name, "kind": KINDS[name]}
    return render(request, "terms/new.html", context | {"profile": profile, "terms_form": terms})


@organiser_page
def change_settings(visit: Visit) -> HttpResponse:
    tournament, has_terms = visit.tournament, "rule" in visit.request.POST
    stored = settings.settings_of(tournament)
    profile = ProfileForm.of(stored, visit.posted)
    size = tournament.entry_count, tournament.terms.written_events
    terms = TermsForm.of(stored.terms, visit.posted if has_terms else None, *size)
    is_valid = all([profile.is_valid(), not has_terms or terms.is_valid()])
    if is_valid and "compare" not in visit.request.POST:
        try:
            typed_terms = terms.terms() if has_terms else stored.terms
            _save(visit, stored, Settings(terms=typed_terms, **vars(profile.profile())))
        except InvalidInput as error:
            _show_refusal(error, profile, terms)
        else:
            return visit.redirect("manage")
    context: dict[str, Any] = {"profile": profile}
    if not (tournament.has_started or tournament.is_over) or terms.errors:
        context["terms_form"] = terms
    return visit.render("terms/settings.html", **context)


def _save(visit: Visit, stored: Settings, typed: Settings) -> None:
    """Markdown is rendered before the lock, so the action checks `stored` under its own."""
    settings.change_settings(visit.tournament, differences(stored, typed), stored)
    messages.success(visit.request, "Saved.")
    if (typed.admission, visit.tournament.admission) == ("link", "approval"):
        messages.info(visit.request, "As there is a prize now, new entrants need your approval.")
