"""Writing, editing, repeating and deleting an event."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.receipts.records import Condition
from tournament.events import planning, repeating
from tournament.events.conditions import deciding_outcomes
from tournament.events.edits import Change
from tournament.events.models import Event, Repetition
from tournament.events.plans import Plan
from tournament.events.status import Status
from tournament.pages.access import Visit, organiser_page
from tournament.pages.change_forms import ChangeForm, locked
from tournament.pages.forms import ZonedForm
from tournament.pages.manage.effects import Effects
from tournament.pages.manage.event_form import EditForm, EventForm
from tournament.pages.manage.many import confirm
from tournament.pages.manage.many_forms import Deleting, Publishing, Withdrawing

_SAVED = {
    Status.DRAFT: "The draft is saved. Only organisers can see it.",
    Status.SCHEDULED: "Saved. The event is published, and will open by itself.",
    Status.OPEN: "Saved. The event is open.",
}


class RepeatForm(ChangeForm, ZonedForm):
    every = forms.ChoiceField(choices=Repetition.Every, widget=forms.RadioSelect, initial="week")
    until = forms.DateField(
        widget=forms.DateInput({"type": "date"}), help_text="The last day on which a copy closes."
    )
    title = forms.CharField(
        max_length=limits.TITLE_CHARACTERS,
        help_text=f"{repeating.DATE} stands for the day of each copy's close.",
    )
    field_order = ["every", "until", "title", "zone"]


def new_event_page(
    visit: Visit,
    start: Mapping[str, Any],
    create: Callable[[planning.NewEvent], Event] | None = None,
) -> HttpResponse:
    form = EventForm(visit.posted, visit.tournament, start)
    if form.is_valid():
        with form.showing_refusals():
            wanted = planning.NewEvent(plan=Plan(**form.typed()), publish="draft" not in form.data)
            effects = Effects(visit.tournament, form.deciding)
            event = (
                create(wanted) if create else planning.create_events(visit.tournament, [wanted])[0]
            )
            return _saved(visit, event, effects)
    return _form_page(visit, form)


def _form_page(visit: Visit, form: EventForm, event: Event | None = None) -> HttpResponse:
    kind = Withdrawing if event and event.is_published else Publishing
    also = kind(None, visit.tournament, [event]).consequences if event else []
    return visit.render("manage/event_form.html", form=form, event=event, also=also)


def _saved(visit: Visit, event: Event, effects: Effects) -> HttpResponse:
    effects.tell(visit.request, _SAVED.get(event.status, "Saved."), besides=event)
    return redirect(event)


@organiser_page
def create(visit: Visit) -> HttpResponse:
    return new_event_page(visit, {})


@organiser_page
def duplicate(visit: Visit, number: int) -> HttpResponse:
    return new_event_page(visit, vars(repeating.copied_plan(visit.event(number))))


@organiser_page
def add_conditional(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    shared = "opens_at", "reveals_at", "closes_at", "due_at", "tags"
    start = {name: getattr(event, name) for name in shared}
    tied = visit.tournament.events.filter(condition_event=number)
    taken = set(tied.values_list("condition_outcome", flat=True))
    outcome = min(deciding_outcomes(event.question), key=taken.__contains__, default="")
    return new_event_page(visit, start | {"condition": Condition(event=number, outcome=outcome)})


@organiser_page
def edit(visit: Visit, number: int) -> HttpResponse:
    try:
        return _edit(visit, visit.tournament.events.get(number=number))
    except Event.DoesNotExist:
        if "kind" not in visit.request.POST or number > visit.tournament.event_count:
            raise Http404 from None
    form = EventForm(visit.posted, visit.tournament, {})
    form.add_error(
        None, "Someone deleted this draft while your form was open. You can save it as a new event."
    )
    return visit.render("manage/event_form.html", form=form, was_deleted=True)


def _edit(visit: Visit, event: Event) -> HttpResponse:
    form = EditForm(visit.posted, event)
    if form.is_valid():
        with form.showing_refusals():
            # Markdown is rendered before the lock, so the action checks `original` under its own.
            change = Change(
                fields=form.changes(),
                publish=None if "keep" in form.data else "draft" not in form.data,
                reason=form.cleaned_data.get("reason", ""),
                original=form.original,
            )
            effects = Effects(visit.tournament, [event.number, *form.deciding])
            planning.change_event(event, change)
            return _saved(visit, event, effects)
    return _form_page(visit, form, visit.tournament.events.get(pk=event.pk))


@organiser_page
def repeat(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    with locked(visit.request, visit.tournament, event):
        before = repeating.repetition_of(event)
        kept = {name: getattr(before, name) for name in ("every", "title", "zone") if before}
        form = RepeatForm(visit.posted, initial={"title": repeating.dated_title(event)} | kept)
        if form.is_valid():
            with form.showing_refusals():
                publish = "draft" not in form.data
                copies = repeating.repeat_event(event, publish=publish, **form.cleaned_data)
                if not copies:
                    raise InvalidInput("The copies already reach that day.", "until")
                messages.success(visit.request, f"Copies added: {len(copies)}.")
                return visit.redirect("manage-events")
    return visit.render("manage/repeat.html", form=form, event=event, before=before)


@organiser_page
def delete(visit: Visit, number: int) -> HttpResponse:
    draft = visit.tournament.events.filter(number=number)
    if visit.posted is None and not draft.exists():
        raise Http404
    return confirm(visit, Deleting, draft)
