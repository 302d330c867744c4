from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from django import forms

from forecasting import limits
from forecasting.files.events import outcome_reader
from forecasting.files.numbers import number_reader
from forecasting.questions import KINDS, Binary, Date, MultipleChoice, Question, question_of
from tournament.events.models import Event
from tournament.events.planning import Plan, plan_of
from tournament.pages.forms import ZonedForm, lines, text_area, time_field
from tournament.resolution.verdicts import Verdict

_FROZEN_FIELDS = ("kind", "options", "low", "high", "log", "unit", "group", "opens_at", "due_at")


def _unless_same_minute(typed: datetime | None, stored: datetime | None) -> Any:
    """The fields show whole minutes, so an untouched one must not move a stored time."""
    return stored if stored and typed == stored.replace(second=0, microsecond=0) else typed


class EventForm(ZonedForm):
    title = forms.CharField(label="Question", max_length=limits.TITLE_CHARACTERS)
    kind = forms.ChoiceField(
        label="Type", choices=[(name, kind.label) for name, kind in KINDS.items()]
    )
    options = text_area(help_text="One on each line.")
    low = forms.CharField(
        label="Range from", required=False, help_text="A number, or a date such as 2027-03-14."
    )
    high = forms.CharField(
        label="Range to", required=False, help_text="An outcome outside the range is still scored."
    )
    log = forms.BooleanField(label="Logarithmic scale", required=False)
    unit = forms.CharField(required=False, max_length=40)
    description = text_area(label="Background", help_text="Markdown.")
    criteria = text_area(
        3, label="Resolution criteria", help_text="Which source decides, and how. Markdown."
    )
    opens_at = time_field(
        label="Opens", required=False, help_text="Empty opens it when you publish."
    )
    closes_at = time_field(label="Closes")
    due_at = time_field(
        label="Outcome due",
        help_text=(
            "When either outcome should be known. The event counts in round draws from then on."
        ),
    )
    tags = forms.CharField(required=False, help_text="Separated by commas.")
    group = forms.CharField(
        required=False,
        max_length=100,
        help_text=(
            "Give events that rise and fall together the same name, and they make one lottery."
        ),
    )
    reason = forms.CharField(
        label="Reason for the change", required=False, max_length=1000, help_text="Shown in public."
    )

    def __init__(self, data: Any, event: Event | None = None) -> None:
        self.event = event
        super().__init__(data, initial=self._initial(event) if event else {})
        self.has_opened = event is not None and event.status.has_opened
        for name in _FROZEN_FIELDS if self.has_opened else ["reason"]:
            del self.fields[name]

    @staticmethod
    def _initial(event: Event) -> dict[str, Any]:
        question = event.question
        initial = vars(plan_of(event)) | {
            name: getattr(question, name, None) for name in ("kind", "low", "high", "log")
        }
        return initial | {
            "tags": ", ".join(event.tags),
            "options": "\n".join(getattr(question, "options", ())),
        }

    def _question(self) -> Question:
        data = self.cleaned_data
        ends = [data["low"], data["high"]]
        if data["kind"] == "numeric" and all(ends):
            ends = list(map(number_reader(ends), ends))
        return question_of(
            data["kind"], tuple(lines(data["options"])), ends[0], ends[1], data["log"]
        )

    def plan(self) -> Plan:
        typed = {
            name: self.cleaned_data[name] for name in Plan.__annotations__ if name in self.fields
        }
        typed["tags"] = typed["tags"].split(",")
        for name in typed.keys() & {"description", "criteria"}:
            typed[name] = typed[name].replace("\r\n", "\n")
        for name in typed.keys() & {"opens_at", "closes_at", "due_at"}:
            typed[name] = _unless_same_minute(typed[name], getattr(self.event, name, None))
        if self.event and self.has_opened:
            return replace(plan_of(self.event), **typed)
        return Plan(question=self._question(), **typed)


class VerdictForm(ZonedForm):
    outcome = forms.CharField()
    known_at = time_field(label="When did the outcome become known?", required=False)
    # The action asks for it where it is needed, which is not on the second half of a double click.
    reason = forms.CharField(required=False, help_text="Shown in public, in the ledger.")
    field_order = ["outcome", "known_at", "zone", "reason"]

    def __init__(
        self, data: Any, event: Event, action: Literal["resolve", "annul", "take_back"]
    ) -> None:
        super().__init__(data, initial={"outcome": event.outcome, "known_at": event.known_at})
        self.event, self.action = event, action
        if action != "resolve":
            self.fields = {"reason": self.fields["reason"]}
            return
        if not event.resolution:
            del self.fields["reason"]
        effect = (
            "the event is void"
            if event.tournament.terms.scoring == "final"
            else "later forecasts do not count"
        )
        self.fields[
            "known_at"
        ].help_text = f"Empty means now. If it was before the close, {effect}."
        question = event.question
        if isinstance(question, Binary | MultipleChoice):
            choices = (
                [("yes", "Yes"), ("no", "No")]
                if isinstance(question, Binary)
                else [(each, each) for each in question.options]
            )
            self.fields["outcome"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
        elif isinstance(question, Date):
            self.fields["outcome"].widget = forms.DateInput({"type": "date"})

    def verdict(self) -> Verdict:
        data = self.cleaned_data
        outcome = data.get("outcome", "")
        if outcome and self.event.kind == "numeric":
            outcome = outcome_reader([], "auto")(self.event.question, outcome) or outcome
        known_at = _unless_same_minute(data.get("known_at"), self.event.known_at)
        return Verdict(self.action, outcome, known_at, data.get("reason", ""))
