"""The form for an event's plan. Its fields follow from the declaration."""

import re
from collections.abc import Iterable, Iterator, Mapping
from textwrap import shorten
from typing import Any

from django import forms

from forecasting.files.numbers import typed_numbers
from forecasting.questions import KINDS, Question, question_of
from forecasting.receipts.records import Condition
from forecasting.terms import Terms
from tournament.events.conditions import deciding_outcomes
from tournament.events.models import MARKDOWN_FIELDS, Event, Events
from tournament.events.plans import DETAILS, Plan, plan_of
from tournament.pages.change_forms import ChangeForm
from tournament.pages.forecast_text import field_words
from tournament.pages.forms import ZonedForm, lines, text_area, time_field
from tournament.tournaments.changes import applied, differences
from tournament.tournaments.models import Tournament

_TIMES = ("opens_at", "reveals_at", "closes_at", "due_at")
_NUMBERS = ("numeric", "discrete")
_ONLY_FOR = {
    "options": ("multiple_choice",),
    "low": (*_NUMBERS, "date"),
    "high": (*_NUMBERS, "date"),
    "unit": _NUMBERS,
    "log": ("numeric",),
}
"""The page hides these fields for other kinds, so there they must not count."""
_LISTED_CONDITIONS = 100


def later_close_words(terms: Terms) -> str:
    """What a later close does to an event that has opened."""
    if terms.scoring == "final":
        return "Forecasts are taken until then."
    if terms.windows_can_grow:
        return "A later close makes the time that is scored longer, for good."
    if terms.live_market:
        return (
            "A later close keeps the price going. With money at stake, scoring still ends at the "
            "first close."
        )
    return "With money at stake, a close cannot move past the first one."


def plan_field(name: str) -> forms.Field:
    detail = DETAILS[name]
    words: dict[str, Any] = {"label": detail.label, "help_text": detail.help}
    words["required"] = not hasattr(Plan, name)
    if name in _TIMES:
        return time_field(**words)
    if name in MARKDOWN_FIELDS:
        return text_area(3, **words)
    return forms.CharField(max_length=detail.characters, **words)


def _question_fields() -> dict[str, forms.Field]:
    kinds = [(name, kind.label) for name, kind in KINDS.items()]
    return {
        "kind": forms.ChoiceField(label="Type", choices=kinds),
        "options": text_area(help_text="One on each line."),
        "low": forms.CharField(
            label="Range from", required=False, help_text="A number, or a date such as 2027-03-14."
        ),
        "high": forms.CharField(
            label="Range to", required=False, help_text="All outcomes beyond an end score alike."
        ),
        "log": forms.BooleanField(
            label="Logarithmic scale",
            required=False,
            help_text="For a range in which 10 and 20 differ as much as 1,000 and 2,000.",
        ),
    }


def _condition_in(text: str) -> Condition | None:
    found = re.fullmatch(r"([0-9]{1,9}):(.+)", text, re.DOTALL)
    return Condition(event=int(found[1]), outcome=found[2]) if found else None


def _conditions(
    events: Events, terms: Terms, chosen: Iterable[Condition | None]
) -> Iterator[tuple[str, str]]:
    """A chosen event is listed even if it can be no condition, so that the action says why."""
    named = events.filter(number__in=[it.event for it in chosen if it])
    newest = events.possible_conditions(terms).order_by("-number")[:_LISTED_CONDITIONS]
    for event in dict.fromkeys([*named, *newest]):
        for outcome in deciding_outcomes(event.question):
            yield f"{event.number}:{outcome}", f"{shorten(event.title, 70)} → {outcome}"


def _shown(fields: Mapping[str, Any]) -> dict[str, Any]:
    question, condition = fields.get("question"), fields.get("condition")
    shown = {name: getattr(question, name, None) for name in ("kind", "low", "high", "log")}
    if question and shown["kind"] in _NUMBERS:
        shown |= {name: field_words(str(shown[name]), question) for name in ("low", "high")}
    return {
        **fields,
        **shown,
        "options": "\n".join(getattr(question, "options", ())),
        "tags": ", ".join(fields.get("tags", ())),
        "condition": condition and f"{condition.event}:{condition.outcome}",
    }


class EventForm(ZonedForm):
    """For a new event, with some fields of a plan to `start` from."""

    def __init__(
        self,
        data: Any,
        tournament: Tournament,
        start: Mapping[str, Any],
        event: Event | None = None,
    ) -> None:
        super().__init__(data, initial=_shown(start))
        self.start = start
        self.fields |= {name: plan_field(name) for name in DETAILS} | _question_fields()
        del self.fields["question"], self.fields["condition"]
        if tournament.is_bandit:
            del self.fields["group"]
        if not (tournament.terms.blind_share or start.get("reveals_at")):
            del self.fields["reveals_at"]
        chosen = [start.get("condition"), _condition_in((data or {}).get("condition", ""))]
        others = tournament.events.exclude(pk=event.pk if event else 0)
        if choices := list(_conditions(others, tournament.terms, chosen)):
            self.fields["condition"] = forms.ChoiceField(
                label="Counts only if",
                help_text=DETAILS["condition"].help,
                choices=[("", "It always counts"), *choices],
                required=False,
            )

    @property
    def shows_more(self) -> bool:
        folded = [self[name] for name in ("tags", "group") if name in self.fields]
        return any(field.value() or field.errors for field in folded)

    @property
    def deciding(self) -> list[int]:
        """The number of the event that the chosen condition names, if there is one."""
        condition = _condition_in(self.data.get("condition", ""))
        return [condition.event] if condition else []

    def clean(self) -> None:
        for name, kinds in _ONLY_FOR.items() if "kind" in self.fields else ():
            if name in self.fields and self.cleaned_data.get("kind") not in kinds:
                self.errors.pop(name, None)
                self.cleaned_data[name] = ""

    def typed(self) -> dict[str, Any]:
        """The fields of a plan that this form has."""
        typed = {name: value for name, value in self.cleaned_data.items() if name in DETAILS}
        typed["tags"] = typed["tags"].split(",")
        for name in MARKDOWN_FIELDS:
            is_same = typed[name].splitlines() == self.start.get(name, "").strip().splitlines()
            typed[name] = self.start.get(name, "") if is_same else typed[name].replace("\r\n", "\n")
        if "kind" in self.fields:
            typed["question"] = self._question()
        if "condition" in self.data:
            typed["condition"] = _condition_in(self.data["condition"])
        return typed

    def _question(self) -> Question:
        data = self.cleaned_data
        low, high, log = data["low"], data["high"], bool(data["log"])
        if data["kind"] in _NUMBERS:
            low, high = typed_numbers([low, high], None)
        elif data["kind"] == self.initial["kind"] == "date":
            log = self.initial["log"]
        return question_of(data["kind"], tuple(lines(data["options"])), low, high, log)


class EditForm(EventForm, ChangeForm):
    def __init__(self, data: Any, event: Event) -> None:
        self.original = plan_of(event)
        super().__init__(data, event.tournament, vars(self.original), event)
        self.is_fixed = event.is_fixed
        if not self.is_fixed:
            return
        self.fields["reason"] = forms.CharField(
            label="Reason for the change",
            required=False,
            max_length=1000,
            help_text="Shown in public. A change of tags needs none.",
        )
        terms = event.tournament.terms
        self.fields["due_at"].help_text = "It follows a close that passes it."
        self.fields["closes_at"].help_text = later_close_words(terms)
        # A form from before the opening keeps its fields, so that no change is dropped unsaid.
        if not (data and "kind" in data):
            frozen = [name for name, detail in DETAILS.items() if detail.freezes_under(terms)]
            frozen += ["unit"] * (event.kind not in _NUMBERS)
            for name in [*frozen, *_question_fields()]:
                self.fields.pop(name, None)
            self.fields["due_at"].required = False

    def changes(self) -> dict[str, Any]:
        typed = self.typed()
        typed["due_at"] = typed["due_at"] or self.original.due_at
        for name in {"unit", "group"} - self.data.keys():
            typed.pop(name, None)
        return differences(self.original, applied(self.original, typed))
