"""Adding options to an open event, and asking a closed one again."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.questions import MultipleChoice
from tournament.amendments import asking_again, options
from tournament.events.models import Event
from tournament.pages.access import Visit, organiser_page
from tournament.pages.change_forms import ChangeForm, Fact, locked
from tournament.pages.forms import ReasonForm, ZonedForm, lines, text_area, time_field
from tournament.pages.manage import effects


class OptionsForm(ChangeForm, ReasonForm):
    options = text_area(label="New options", help_text="One on each line.", required=True)

    def __init__(self, data: Any, question: MultipleChoice) -> None:
        super().__init__(data)
        self.fields["from"] = forms.ChoiceField(
            label="Out of",
            help_text="The option that would have been the outcome if one of these had happened.",
            choices=[("", "Choose the catch-all"), *((it, it) for it in question.options)],
        )
        self.order_fields(["options", "from"])
        self.question = question

    def facts(self) -> Mapping[str, Fact]:
        return {"The options": " · ".join(self.question.options)}


class AgainForm(ChangeForm, ZonedForm, ReasonForm):
    closes_at = time_field(label="The copy closes")
    due_at = time_field(
        label="Outcome due",
        help_text="Empty means as long after the close as it was before.",
        required=False,
    )
    field_order = ["closes_at", "due_at", "zone", "reason"]

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.event = event
        self.consequences = effects.after_annulling(event.tournament, [event])

    def facts(self) -> Mapping[str, Fact]:
        return {
            "The result": effects.result_words(self.event),
            "What else it does": " ".join(self.consequences),
        }


@organiser_page
def add_options(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    with locked(visit.request, visit.tournament, event):
        if not isinstance(event.question, MultipleChoice):
            messages.error(visit.request, "Only a multiple-choice event has options.")
            return redirect(event)
        form = OptionsForm(visit.posted, event.question)
        if form.is_valid():
            with form.showing_refusals():
                data = form.cleaned_data
                options.add_options(event, lines(data["options"]), data["from"], data["reason"])
                messages.success(visit.request, "The options are added.")
                return redirect(event)
    return visit.render("manage/options.html", form=form, event=event)


@organiser_page
def ask_again(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    form = AgainForm(visit.posted, event)
    if visit.posted is None:
        try:
            asking_again.check_can_be_asked_again(event, timezone.now())
        except InvalidInput as refusal:
            messages.error(visit.request, str(refusal))
            return redirect(event)
    if form.is_valid():
        with form.showing_refusals():
            data, found = form.cleaned_data, effects.Effects(visit.tournament, [number])
            copy = asking_again.ask_again(
                event, data["closes_at"], data["reason"], data["due_at"], event.stored_result
            )
            done = f"Event {number} is annulled, and this copy is open."
            found.tell(visit.request, done, besides=event)
            return redirect(copy)
    return visit.render("manage/ask_again.html", form=form, event=event)
