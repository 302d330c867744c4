"""Defining entrant fields."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse

from forecasting.errors import InvalidInput
from forecasting.files.text import plural
from tournament.entries.fields import define_field, delete_field
from tournament.entries.models import EntrantField
from tournament.pages.access import Visit, organiser_page
from tournament.pages.change_forms import locked
from tournament.pages.confirmations import Confirmation
from tournament.pages.people.forms import FieldChange, NewFieldForm


def _done(visit: Visit, message: str) -> HttpResponse:
    messages.success(visit.request, message)
    return visit.redirect("entrant-fields")


@organiser_page
def show(visit: Visit) -> HttpResponse:
    fields, form = visit.tournament.entrant_fields, NewFieldForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals(), locked(visit.request, visit.tournament):
            if fields.named(form.cleaned_data["label"]):
                raise InvalidInput("There is already a field with this label.", "label")
            return _done(visit, _in_words(define_field(visit.tournament, **form.cleaned_data)))
    listed = fields.annotate(filled=Count("field_values")).order_by("pk")
    return visit.render("people/fields.html", form=form, fields=listed)


def _in_words(field: EntrantField) -> str:
    seen = "public" if field.is_public else "private"
    asked = "asked" if field.is_asked else "not asked"
    return f"Saved “{field.label}”. It is {seen}, and {asked} on joining."


@organiser_page
def edit(visit: Visit, field_id: int) -> HttpResponse:
    tournament, is_deleting = visit.tournament, "delete" in visit.request.POST
    with locked(visit.request, tournament):
        if not (field := tournament.entrant_fields.filter(pk=field_id).first()):
            messages.error(visit.request, "That field has been deleted.")
            return visit.redirect("entrant-fields")
        filled = field.field_values.count()
        facts = {"Entries with a value": f"{filled:,}"}
        deletion = Confirmation(facts, visit.posted if is_deleting else None)
        if deletion.is_valid():
            delete_field(field)
            return _done(visit, f"Deleted “{field.label}” and {plural(filled, 'value')}.")
        stored = vars(field) | {"choices": "\n".join(field.choices)}
        form = FieldChange(None if is_deleting else visit.posted, initial=stored)
        if form.is_valid():
            with form.showing_refusals():
                saved = define_field(tournament, field.label, **form.cleaned_data)
                return _done(visit, _in_words(saved))
    return visit.render(
        "people/field.html", form=form, deletion=deletion, field=field, filled=filled
    )
