"""Ending a tournament, after a look at what that will do."""

from django import forms
from django.http import HttpResponse

from forecasting.errors import InvalidInput
from forecasting.receipts.receipt import final_uses_beacon
from tournament.draws import finalising
from tournament.draws.interventions import left_out
from tournament.pages.access import Visit, organiser_page, page_of
from tournament.pages.change_forms import locked
from tournament.pages.forms import Form
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.payouts import payouts_of
from tournament.standings.prospects import Preview

_SHOWN_EVENTS = 20


class FinaliseForm(Form):
    seen = forms.CharField(required=False)
    """The preview that was on the page."""
    reason = forms.CharField(
        label="Why they were not admitted",
        required=False,
        help_text="Shown in public, in the ledger and on Results, so name nobody.",
    )


@organiser_page
def finalise(visit: Visit) -> HttpResponse:
    tournament, form = visit.tournament, FinaliseForm(visit.posted)
    with locked(visit.request, tournament):
        if tournament.is_over:
            return visit.redirect("results")
        preview = Preview(tournament)
        if form.is_valid():
            with form.showing_refusals():
                if form.cleaned_data["seen"] not in ("", preview.digest):
                    raise InvalidInput(
                        "Who would be paid has changed since you looked. Check it again."
                    )
                finalising.finalise(tournament, form.cleaned_data["reason"])
                return visit.redirect("results")
    return visit.render(
        "results/finalise.html",
        form=form,
        preview=preview,
        left_out=len(left_out(tournament)),
        blocking=preview.blocking[:_SHOWN_EVENTS],
        blocking_count=preview.blocking.count(),
        waits_for_beacon=final_uses_beacon(tournament.terms),
        has_events=tournament.events.published().exists(),
        page=page_of(visit.request, [*preview.not_eligible, *preview.eligible], 100),
        namesakes=leaderboard_of(tournament).namesakes,
        payouts=payouts_of(tournament),
    )
