"""The form for an event's result."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.files.numbers import typed_number, without_unit
from forecasting.questions import ABOVE_RANGE, BELOW_RANGE, Date, Discrete, Numeric
from tournament.events.conditions import deciding_outcomes
from tournament.events.models import Event
from tournament.ledger.writing import TICK
from tournament.pages.change_forms import ChangeForm, Fact
from tournament.pages.forecast_text import field_words
from tournament.pages.forms import Form, ZonedForm, time_field
from tournament.pages.manage import effects
from tournament.resolution.deciding import would_change
from tournament.resolution.results import Action, Decision

_NOT_NUMBERS = ("", BELOW_RANGE, ABOVE_RANGE)


class OutcomeForm(Form):
    """The least that resolves an event."""

    consequences: Sequence[str] = ()

    def __init__(self, data: Any, event: Event, **options: Any) -> None:
        super().__init__(data, **options)
        self.event, self.replaces, question = event, event.stored_result, event.question
        self.is_voidable = event.tournament.terms.scoring == "final"
        self.is_in_doubt = self.is_voidable and event.was_closed_early
        """An early close often follows the news, and then the event is void."""
        outcome: forms.Field = forms.CharField()
        if outcomes := deciding_outcomes(question):
            choices = [(it, it.capitalize() if event.kind == "binary" else it) for it in outcomes]
            choices += [("", "Not known yet")] if self.empty_permitted else []
            outcome = forms.ChoiceField(choices=choices, widget=forms.RadioSelect, initial="")
        elif isinstance(question, Date):
            outcome.widget = forms.DateInput({"type": "date"})
        elif event.unit:
            outcome.label = f"Outcome, in {event.unit}"
        self.fields["outcome"] = outcome

    def decision(self) -> Decision:
        return Decision("resolve", outcome=self._outcome(), replaces=self.replaces)

    def _outcome(self) -> str:
        text: str = self.cleaned_data["outcome"]
        question = self.event.question
        if isinstance(question, Numeric | Discrete) and text not in _NOT_NUMBERS:
            within = float(question.low), float(question.high)
            try:
                return typed_number(without_unit(text, self.event.unit), within)
            except InvalidInput as error:
                raise InvalidInput(str(error), "outcome") from None
        return text


class DecisionForm(OutcomeForm, ChangeForm, ZonedForm):
    known_at = time_field(label="When did the outcome become known?", required=False)
    # The action asks for it where it is needed, which is not on the second half of a double click.
    reason = forms.CharField(required=False, help_text="Shown in public, in the ledger.")

    def __init__(self, data: Any, event: Event, action: Action) -> None:
        outcome = event.outcome
        if isinstance(event.question, Numeric | Discrete) and outcome not in _NOT_NUMBERS:
            outcome = field_words(outcome, event.question)
        super().__init__(data, event, initial={"outcome": outcome, "known_at": event.known_at})
        self.action = action
        if action != "resolve":
            self.fields = {"reason": self.fields["reason"]}
            return
        if not event.resolution:
            needed = "Needed if the outcome was known before the close."
            self.fields["reason"].help_text = f"{needed} {self.fields['reason'].help_text}"
            if not event.tournament.terms.has_prizes:
                del self.fields["reason"]
        if self.is_in_doubt:
            self.fields["timing"] = forms.ChoiceField(
                label="It was closed early. Was the outcome already known?",
                choices=[
                    ("after", "No, not until after the close: score the forecasts"),
                    ("before", "Yes, before the close: the event is void, and counts for nobody"),
                ],
                initial={"resolved": "after", "void": "before"}.get(event.resolution),
                widget=forms.RadioSelect,
            )
        self.order_fields(["outcome", "timing", "known_at", "zone", "reason"])
        effect = "the event is void" if self.is_voidable else "later forecasts do not count"
        self.fields["known_at"].help_text = (
            "Optional."
            if "timing" in self.fields
            else f"Empty means now. If it was before the close, {effect}."
        )

    def facts(self) -> Mapping[str, Fact]:
        """Where the outcome is a field, a change of it is that field's affair."""
        is_a_field = self.action == "resolve" and self.event.resolution
        return {
            "The result": self.event.status.label
            if is_a_field
            else effects.result_words(self.event)
        }

    def decision(self) -> Decision:
        reason = self.cleaned_data.get("reason", "")
        if self.action != "resolve":
            return Decision(self.action, reason=reason, replaces=self.replaces)
        known_at = self._known_at(self.cleaned_data["known_at"])
        if known_at is None and self.event.known_at and reason:
            known_at = self._now()  # a correction that cleared the time
        return Decision("resolve", self._outcome(), known_at, reason, replaces=self.replaces)

    def _known_at(self, typed: datetime | None) -> datetime | None:
        """Under final scoring a time before the close voids the event, so it must be meant."""
        closed, timing = self.event.closes_at, self.cleaned_data.get("timing")
        is_untouched = typed == self.event.known_at
        is_the_close = typed == closed.replace(second=0, microsecond=0)  # as pages show it
        if self.is_voidable and is_the_close and not is_untouched:
            typed = closed
        if not timing or (typed and (typed < closed) == (timing == "before")):
            return typed
        if typed and not is_untouched and typed != closed:
            raise InvalidInput(f"That time is not {timing} the close.", "known_at")
        return closed - TICK if timing == "before" else self._now()

    def _now(self) -> datetime:
        return max(timezone.now(), self.event.tournament.ledger_at)


class OutcomesForm(Form):
    """An outcome for each of several events, where it is known."""

    in_time = forms.BooleanField(
        label="None of the outcomes below was known before its event closed",
        required=False,
        help_text="Some were closed early. If the news came first, the event must be void instead.",
    )

    def __init__(self, data: Any, events: Sequence[Event]) -> None:
        super().__init__(data)
        options: dict[str, Any] = {"empty_permitted": True, "use_required_attribute": False}
        self.outcomes = [OutcomeForm(data, it, prefix=str(it.number), **options) for it in events]
        self.decisions: dict[Event, Decision] = {}
        conditionals = effects.conditional_on(events[0].tournament, events)
        for form in self.outcomes:
            form.consequences = [
                f"Unless the outcome is “{it.condition_outcome}”: {effects.titled(it)} "
                f"{effects.annulment_words(it)}."
                for it in conditionals
                if it.condition_event == form.event.number and it.resolution != "annulled"
            ]
        if not any(form.is_in_doubt for form in self.outcomes):
            del self.fields["in_time"]

    def clean(self) -> None:
        given = [form for form in self.outcomes if form.is_valid() and form.cleaned_data]
        for form in given:
            with form.showing_refusals():
                if form.event.resolution:
                    raise InvalidInput(
                        "This event got a result while your form was open "
                        f"({effects.result_words(form.event)}). Leave it out here. To replace "
                        "that with yours, correct it on its own page."
                    )
                self.decisions[form.event] = decision = form.decision()
                would_change(form.event, decision)
        if any(form.errors for form in self.outcomes):
            self.add_error(None, "Nothing was resolved. See the message below.")
        elif not given:
            self.add_error(None, "Give at least one outcome.")
        if any(form.is_in_doubt for form in given) and not self.cleaned_data["in_time"]:
            self.add_error("in_time", "Confirm this, or resolve those events on their own pages.")
