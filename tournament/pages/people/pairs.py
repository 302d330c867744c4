"""People who are listed twice: matching a row of the roster to an entry, and merging entries."""

import re
from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from forecasting.errors import InvalidInput
from forecasting.files.text import plural
from tournament.entries import pairs
from tournament.entries.fields import answers_of
from tournament.entries.models import Entry
from tournament.pages.access import Visit, organiser_page, query
from tournament.pages.change_forms import locked
from tournament.pages.confirmations import Confirmation, telling_refusals
from tournament.pages.forms import ReasonForm
from tournament.resolution import merging

_SHOWN = 200
_NUMBER = "[0-9]{1,9}"


@organiser_page
def show(visit: Visit) -> HttpResponse:
    found = pairs.likely_pairs(visit.tournament)
    rivals = Counter(id(person) for pair in found for person in pair[:2])
    matches = [(it, rivals[id(it.first)] == rivals[id(it.second)] == 1) for it in found]
    return visit.render(
        "people/pairs.html",
        matches=[(it, is_alone) for it, is_alone in matches if not it.first.entry][:_SHOWN],
        merges=[it for it in found if it.first.entry][:_SHOWN],
    )


@require_POST
@organiser_page
def match(visit: Visit) -> HttpResponse:
    given = [re.fullmatch(f"({_NUMBER}):({_NUMBER})", it) for it in visit.posted.getlist("pair")]
    chosen = [(int(it[1]), int(it[2])) for it in given if it]
    with telling_refusals(visit.request):
        pairs.match(visit.tournament, chosen)
        rows = plural(len(chosen), "row")
        messages.success(visit.request, f"Matched {rows} of the roster. No score changed.")
    return visit.redirect("likely-pairs")


class MergeForm(Confirmation, ReasonForm):
    pass


def _pair(visit: Visit, number: int) -> tuple[Entry, Entry]:
    """The entry that goes, and the one that stays."""
    entries, into = visit.tournament.entries, query(visit.request, "into")
    gone = get_object_or_404(entries, number=number)
    kept = entries.filter(number=into).first() if re.fullmatch(_NUMBER, into) else None
    if kept is None:
        raise InvalidInput("No entry has that number.")
    if gone.expert_id and not kept.expert_id:
        gone, kept = kept, gone
    merging.check_merge(visit.tournament, gone, kept)
    return gone, kept


def _merge_facts(gone: Entry, kept: Entry, answered: merging.Answered) -> dict[str, str]:
    return {
        "Stays": f"Entry {kept.number} {kept.address}",
        "Goes": f"Entry {gone.number} {gone.address}",
        "Its account loses access": "Yes" if gone.expert_id else "No",
        "Closed events gained": f"{len(answered.by_gone_alone):,}",
        "Closed events that both answered": f"{len(answered.by_both):,}",
    }


@organiser_page
def merge(visit: Visit, number: int) -> HttpResponse:
    tournament = visit.tournament
    with locked(visit.request, tournament):
        gone, kept = _pair(visit, number)
        answered = merging.closed_events_of(gone, kept)
        form = MergeForm(_merge_facts(gone, kept, answered), visit.posted)
        if form.is_valid():
            with form.showing_refusals():
                merging.merge(tournament, gone.number, kept.number, form.cleaned_data["reason"])
                merged = f"Merged entry {gone.number} into entry {kept.number}."
                access = f" The account {gone.address} lost its access." * bool(gone.expert_id)
                messages.success(visit.request, merged + access)
                return visit.redirect("likely-pairs")
    answers = answers_of([gone, kept])
    return visit.render(
        "people/merge.html",
        form=form,
        gone=gone,
        kept=kept,
        sides=[("Stays", kept, answers[kept.number]), ("Goes", gone, answers[gone.number])],
        answered=answered,
    )
