"""One entry, for its organisers: its fields, its row on the roster, and taking it out."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tournament.entries import entering, pairs
from tournament.entries.fields import answers_of, edit_answers
from tournament.entries.joining import closed_to_all
from tournament.entries.models import Entry
from tournament.pages.access import Visit, organiser_page
from tournament.pages.change_forms import locked
from tournament.pages.confirmations import Confirmation, telling_refusals
from tournament.pages.forms import Form, ReasonForm
from tournament.pages.people.forms import CorrectionForm, RemovalForm
from tournament.pages.people.manage import done

_ROWS_OFFERED = 1000


def _entry(visit: Visit, number: int) -> Entry:
    return get_object_or_404(visit.tournament.entries.admitted(), number=number)


def _answers_form(entry: Entry, data: Any = None) -> CorrectionForm:
    fields = list(entry.tournament.entrant_fields.all())
    return CorrectionForm(fields, data, answers_of([entry])[entry.number])


def _row_form(entry: Entry, data: Any = None) -> Confirmation:
    row = getattr(entry, "invite", None)
    return Confirmation({"On the roster as": f"{row.name} {row.email}" if row else ""}, data)


def _page(visit: Visit, entry: Entry, **forms: Form) -> HttpResponse:
    blank = {
        "answers_form": _answers_form(entry),
        "row_form": _row_form(entry),
        "exclusion_form": ReasonForm(),
        "removal_form": RemovalForm(entry),
    }
    rows = visit.tournament.invites.unused().filter(entry=None).order_by("name", "email")
    return visit.render(
        "people/entry.html",
        200,
        entry=entry,
        free_rows=rows[:_ROWS_OFFERED],
        closed=closed_to_all(visit.tournament),
        **blank | forms,
    )


@organiser_page
def show(visit: Visit, number: int) -> HttpResponse:
    with locked(visit.request, visit.tournament):
        entry = _entry(visit, number)
        form = _answers_form(entry, visit.posted)
        if form.is_valid():
            with form.showing_refusals():
                edit_answers(entry, form.answers)
                return done(visit, f"Saved the fields of {entry.name}.")
    return _page(visit, entry, answers_form=form)


@require_POST
@organiser_page
def unmatch(visit: Visit, number: int) -> HttpResponse:
    with locked(visit.request, visit.tournament), telling_refusals(visit.request):
        entry = _entry(visit, number)
        form = _row_form(entry, visit.posted)
        if not form.is_valid() and hasattr(entry, "invite"):
            return _page(visit, entry, row_form=form)
        pairs.unmatch(visit.tournament, number)
        messages.success(
            visit.request,
            "The row is free again, with a new link. The entry lost the fields that came from it.",
        )
    return visit.redirect("manage-entry", number)


@organiser_page
def exclude(visit: Visit, number: int) -> HttpResponse:
    entry, form = _entry(visit, number), ReasonForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            entering.exclude(visit.tournament, number, form.cleaned_data["reason"])
            return done(visit, f"Excluded {entry.name} from the draws to come.")
    return _page(visit, entry, exclusion_form=form)


@organiser_page
def remove(visit: Visit, number: int) -> HttpResponse:
    entry = _entry(visit, number)
    form = RemovalForm(entry, visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            entering.remove(visit.tournament, number, form.cleaned_data["reason"])
            return done(visit, f"Removed {entry.name} from the tournament.")
    return _page(visit, entry, removal_form=form)
