"""Agreeing to share private reasons, for whoever did not on joining."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.utils.translation import gettext

from tournament.pages.access import Visit, signed_in, tournament_page
from tournament.tournaments.consent import give_consent, has_consented


@login_required
@tournament_page
def consent(visit: Visit) -> HttpResponse:
    expert = signed_in(visit.request)
    if visit.request.method == "POST":
        give_consent(visit.tournament, expert)
        messages.success(visit.request, gettext("Saved."))
        return visit.redirect("consent")
    return visit.render("terms/consent.html", has_consented=has_consented(visit.tournament, expert))
