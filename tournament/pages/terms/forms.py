"""The form for a tournament's terms. Its fields are made from their declarations."""

from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import msgspec
from django import forms

from forecasting import limits
from forecasting.blind import USUAL_SHARE
from forecasting.errors import InvalidInput
from forecasting.files.numbers import as_typed, typed_amounts, typed_number
from forecasting.lab.advice import TRUTHFUL_DRAW
from forecasting.publishing import QUORUM
from forecasting.rules import DEFAULT_RULE, PARAMETERS, RULES, titles_taking
from forecasting.terms import PLANNED_EVENTS, TERMS, Term, Terms
from forecasting.units import hundredths
from tournament.pages.change_forms import ChangeForm
from tournament.pages.lab.advice import USUAL_EXPERTS
from tournament.pages.terms.who_is_paid import (
    ANSWERS,
    NEEDED_TERM,
    OTHER,
    Case,
    answer_of,
    figures_for,
    with_answer,
)
from tournament.tournaments.stated_terms import MOST_PRIZES, StatedTerms, uses_beacon_by_default

SHARE_FOR_A_DRAW = 50
"""In a draw, an account that hardly forecasts would hold nearly a full ticket."""

NOT_ASKED = ("open_forecasts", "written_events")
"""The one is an answer of the field `live_market`, and Truecast counts the other."""


class _NumberField(forms.CharField):
    widget = forms.TextInput({"inputmode": "decimal"})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, Decimal | float):
            return as_typed(f"{Decimal(str(value)).normalize():f}") if value else ""
        return value

    def clean(self, value: Any) -> Any:
        try:
            return self.read(text) if (text := super().clean(value)) else None
        except InvalidInput as error:
            raise forms.ValidationError(str(error)) from None

    def read(self, text: str) -> Any:
        return Decimal(typed_number(text))


class _FractionField(_NumberField):
    def read(self, text: str) -> float:
        return float(typed_number(text, within=(0, 1)))


class _AmountsField(_NumberField):
    widget = forms.Textarea({"rows": 2})  # type: ignore[assignment]

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return "\n".join(map(super().prepare_value, value))
        return value

    def read(self, text: str) -> tuple[Decimal, ...]:
        if len(amounts := typed_amounts(text)) > MOST_PRIZES:
            raise InvalidInput(f"Give at most {MOST_PRIZES:,} prizes.")
        return tuple(map(Decimal, amounts))


_NUMBER_FIELDS = {
    "millionths": _FractionField,
    "hundredths": _NumberField,
    "list of hundredths": _AmountsField,
}


def _field(kind: object, term: Term) -> forms.Field:
    about: dict[str, Any] = {"label": term.label, "help_text": term.help, "required": False}
    if term.choices:
        return forms.ChoiceField(choices=list(term.choices.items()), **about)
    if term.within:
        return forms.IntegerField(min_value=term.within[0], max_value=term.within[1], **about)
    if term.held in _NUMBER_FIELDS:
        return _NUMBER_FIELDS[term.held](**about)
    return forms.BooleanField(**about) if kind is bool else forms.CharField(**about)


def _cleaned(unbound: forms.BoundField) -> Any:
    """It may hold a text that was typed for another kind of tournament."""
    try:
        return unbound.field.clean(unbound.value())
    except forms.ValidationError as error:
        raise InvalidInput(f"{unbound.label}: {error.messages[0]}") from None


def _needs_a_share(terms: Terms) -> bool:
    return terms.final_is_drawn and not (terms.is_bandit or terms.ranks_by_loss)


class TermsForm(ChangeForm):
    shown_name = "shown_terms"
    who_is_paid = forms.ChoiceField(
        label="Who is paid?",
        required=False,
        widget=forms.RadioSelect,
        choices=[*ANSWERS.items(), (OTHER, "Another rule decides")],
    )
    entrants = forms.IntegerField(
        label="Expected entrants",
        required=False,
        min_value=2,
        max_value=limits.EXPERTS,
        help_text="Only for the figures below.",
    )
    live_market = forms.ChoiceField(
        label="What does everyone see while an event is open?",
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("", "Nothing: forecasts are sealed until the close"),
            ("price", f"The price only, once {QUORUM} experts have answered"),
            ("open", "Forecasts and reasons with names, and a price from the first forecast"),
        ],
        help_text="With a price in view, a forecast counts for as long as it stands.",
    )
    beacon = forms.ChoiceField(
        label=TERMS["beacon"][1].label,
        help_text=TERMS["beacon"][1].help,
        required=False,
        choices=[
            ("", "On a published site, wherever a draw decides money"),
            ("on", "Always"),
            ("off", "Never"),
        ],
    )

    def __init__(
        self, data: Any, initial: dict[str, Any], entries: int = 0, events: int = 0
    ) -> None:
        """`entries` and `events` are how many the tournament has so far."""
        super().__init__(data, initial=initial)
        self._entrants, self._events = max(entries, USUAL_EXPERTS), max(events, PLANNED_EVENTS)
        asked = {name: it for name, it in TERMS.items() if name not in NOT_ASKED}
        self.fields = {name: _field(*declared) for name, declared in asked.items()} | self.fields
        for name in PARAMETERS:
            self.fields[name].label = f"{TERMS[name][1].label} ({titles_taking(name)})"
        self.fields["entrants"].widget.attrs["placeholder"] = self._entrants
        self.fields["planned_events"].widget.attrs["placeholder"] = self._events
        self.fields["required_share"].help_text = (
            f"Where a draw decides the prize, empty means {SHARE_FOR_A_DRAW}%, so that an idle "
            "account holds no ticket."
        )
        self.fields["blind_share"].help_text = (
            f"{TERMS['blind_share'][1].help} Empty means {USUAL_SHARE}% if there is a prize or a "
            "fee, and otherwise none."
        )

    @classmethod
    def of(cls, terms: Terms, data: Any, entries: int = 0, events: int = 0) -> Self:
        shown = {"who_is_paid": answer_of(terms), "paid_places": terms.paid_places or ""}
        if shown["who_is_paid"] != OTHER:
            shown |= {"final_rule": TRUTHFUL_DRAW, "prize_kind": "ranked"}
        if not (terms.required_share or _needs_a_share(terms)):
            shown["required_share"] = ""
        if terms.blind_share == terms.usual_blind_share:
            shown["blind_share"] = ""
        live = "open" if terms.open_forecasts else "price"
        shown["live_market"] = live if terms.live_market else ""
        is_usual = terms.beacon == uses_beacon_by_default(terms)
        shown["beacon"] = "" if is_usual else "on" if terms.beacon else "off"
        return cls(data, msgspec.structs.asdict(StatedTerms.of(terms)) | shown, entries, events)

    @property
    def parameter_fields(self) -> list[tuple[forms.BoundField, str]]:
        """Each with the names of the rules that take it."""
        return [
            (self[name], " ".join(rule.name for rule in RULES.values() if rule.takes(name)))
            for name in PARAMETERS
        ]

    @property
    def bandit_rules(self) -> str:
        return " ".join(rule.name for rule in RULES.values() if rule.is_bandit)

    def terms(self) -> Terms:
        typed = {name: it for name, it in self.cleaned_data.items() if it not in (None, "")}
        typed.pop("entrants", None)
        answer, rule = typed.pop("who_is_paid", "everyone"), RULES[typed.get("rule", DEFAULT_RULE)]
        if rule.is_bandit:
            answer, typed["final_rule"] = OTHER, rule.name
        if live := typed.pop("live_market", ""):
            typed |= {"live_market": True, "open_forecasts": live == "open", "scoring": "average"}
        else:
            typed.pop("blind_share", None)
        if "beacon" in typed:
            typed["beacon"] = typed["beacon"] == "on"
        terms = StatedTerms(**with_answer(typed, answer)).terms()
        if _needs_a_share(terms) and "required_share" not in typed:
            return msgspec.structs.replace(terms, required_share=SHARE_FOR_A_DRAW)
        return terms

    @cached_property
    def comparison(self) -> dict[str, Any]:
        """What each answer would do with what is typed so far, or else the `problem` with that."""
        try:
            case = self._case()
            return {"case": case, "figures": figures_for(case), "purse": sum(case.prizes)}
        except InvalidInput as error:
            return {"problem": str(error)}

    def _case(self) -> Case:
        def typed(name: str) -> Any:
            if not self.is_bound:
                return _cleaned(self[name])
            if name in self.errors:
                raise InvalidInput(f"{self[name].label}: {self.errors[name][0]}")
            return self.cleaned_data[name]

        stake = typed("stake")
        return Case.with_examples(
            typed("entrants") or self._entrants,
            typed("planned_events") or self._events,
            tuple(map(hundredths, typed("prizes") or ())),
            hundredths(typed("least_prize") or Decimal(0)),
            typed("paid_places") or 0,
            PARAMETERS["stake"].read(stake) if stake else None,
        )

    @property
    def answers(self) -> list[dict[str, Any]]:
        """Each button of "Who is paid?", with its figures and any field that it needs."""
        return [
            {
                "name": (name := button.data["value"]),
                "button": button,
                "figures": self.comparison.get("figures", {}).get(name),
                "field": self[NEEDED_TERM[name]] if name in NEEDED_TERM else None,
            }
            for button in self["who_is_paid"]
        ]
