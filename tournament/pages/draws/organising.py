"""The two things that an organiser may do about a draw."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from tournament.draws.beacons import awaited_rounds, paste_signature
from tournament.draws.prizes import pass_prize, prizes_of
from tournament.pages.access import Visit, organiser_page, query
from tournament.pages.draws.draw import find_draw
from tournament.pages.forms import Form, ReasonForm, text_area

_SHOWN_CHANGES = 20


class SignatureForm(Form):
    round = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**10)
    signature = text_area(
        3, required=True, max_length=2000, help_text="Or all the text that the link shows."
    )


@organiser_page
def beacon(visit: Visit) -> HttpResponse:
    awaited = next(iter(awaited_rounds(visit.tournament.draws.awaiting_beacon(), most=1)), None)
    form = SignatureForm(visit.posted, initial={"round": awaited and awaited.number})
    if form.is_valid():
        with form.showing_refusals():
            given = form.cleaned_data
            paste_signature(visit.tournament, given["round"], given["signature"])
            messages.success(visit.request, "The signature is drand's. The draw follows shortly.")
            return visit.redirect("beacon")
    return visit.render("draws/beacon.html", form=form, awaited=awaited)


@organiser_page
def pass_on(visit: Visit) -> HttpResponse:
    final, given = find_draw(visit, "final"), query(visit.request, "entry")
    number = int(given) if given.isascii() and given.isdigit() else 0
    entry = get_object_or_404(visit.tournament.entries, number=number)
    form = ReasonForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            pass_prize(visit.tournament, number, form.cleaned_data["reason"])
            messages.success(visit.request, f"The prize of {entry.name} has been passed on.")
            return visit.redirect("results")
    before, after = prizes_of(final), prizes_of(final, number)
    changed = [each for each in before | after if before.get(each) != after.get(each)]
    names = visit.tournament.entries.names(changed[:_SHOWN_CHANGES])
    return visit.render(
        "draws/pass.html",
        form=form,
        entry=entry,
        has_prize=number in before,
        changes=[
            (each, names[each], before.get(each, 0), after.get(each, 0))
            for each in changed[:_SHOWN_CHANGES]
        ],
        more=len(changed[_SHOWN_CHANGES:]),
        unawarded=sum(before.values()) - sum(after.values()),
    )
