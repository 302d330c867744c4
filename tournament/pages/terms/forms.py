"""The form for a tournament's terms. Its fields are made from their declarations."""

from decimal import Decimal
from typing import Any, Self

import msgspec
from django import forms

from forecasting.errors import InvalidInput
from forecasting.files.numbers import as_typed, typed_amounts, typed_number
from forecasting.lab.advice import TRUTHFUL_DRAW
from forecasting.rules import DEFAULT_FINAL_RULE, DEFAULT_RULE, PARAMETERS, RULES, titles_taking
from forecasting.terms import PLANNED_EVENTS, TERMS, Term, Terms
from tournament.pages.forms import Form
from tournament.tournaments.stated_terms import MOST_PRIZES, StatedTerms, uses_beacon_by_default

SHARE_FOR_A_DRAW = 50
"""In a draw, an account that hardly forecasts would hold nearly a full ticket."""

_FINAL_RULES = {"bankroll": DEFAULT_FINAL_RULE, "draw": TRUTHFUL_DRAW}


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


def _or_automatic(name: str, automatic: str, choices: dict[str, str]) -> forms.ChoiceField:
    term = TERMS[name][1]
    return forms.ChoiceField(
        label=term.label,
        help_text=term.help,
        required=False,
        choices=[("", automatic), *choices.items()],
    )


def _usual_prize_kind(final_rule: str | None, prizes: int) -> str:
    return "split" if prizes == 1 and final_rule == DEFAULT_FINAL_RULE else "ranked"


class TermsForm(Form):
    decided_by = forms.ChoiceField(
        label="How is the winner decided?",
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("bankroll", "By bankroll: it follows skill, and is nearly truthful"),
            ("draw", "By an exactly truthful draw: it has a proof, but is largely luck"),
            ("other", "By another rule"),
        ],
    )
    prize_kind = _or_automatic(
        "prize_kind",
        "Usual: by bankroll, one amount is shared; other amounts are ranked prizes",
        dict(TERMS["prize_kind"][1].choices),
    )
    beacon = _or_automatic(
        "beacon",
        "On a published site, wherever a draw decides money",
        {"on": "Always", "off": "Never"},
    )

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields = {name: _field(*declared) for name, declared in TERMS.items()} | self.fields
        for name in PARAMETERS:
            self.fields[name].label = f"{TERMS[name][1].label} ({titles_taking(name)})"
        self.fields["planned_events"].widget.attrs["placeholder"] = PLANNED_EVENTS
        self.fields["required_share"].widget.attrs["data-for-a-draw"] = SHARE_FOR_A_DRAW
        self.fields["required_share"].help_text = (
            f"Where a draw decides the prize, empty means {SHARE_FOR_A_DRAW}%, so that an idle "
            "account holds no ticket."
        )

    @classmethod
    def of(cls, terms: Terms, data: Any) -> Self:
        final_rule = terms.final_rule_class.name
        answers = {rule: answer for answer, rule in _FINAL_RULES.items()}
        shown = {"decided_by": "bankroll" if terms.is_bandit else answers.get(final_rule, "other")}
        if terms.prize_kind == _usual_prize_kind(final_rule, len(terms.prizes)):
            shown["prize_kind"] = ""
        if not (terms.required_share or terms.final_is_drawn) or terms.is_bandit:
            shown["required_share"] = ""
        is_usual = terms.beacon == uses_beacon_by_default(terms)
        shown["beacon"] = "" if is_usual else "on" if terms.beacon else "off"
        return cls(data, msgspec.structs.asdict(StatedTerms.of(terms)) | shown)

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
        answer, rule = typed.pop("decided_by", "other"), RULES[typed.get("rule", DEFAULT_RULE)]
        if rule.is_bandit:
            typed["final_rule"] = rule.name
        elif answer in _FINAL_RULES:
            typed["final_rule"] = _FINAL_RULES[answer]
        if "beacon" in typed:
            typed["beacon"] = typed["beacon"] == "on"
        kind = _usual_prize_kind(typed.get("final_rule"), len(typed.get("prizes", ())))
        terms = StatedTerms(**{"prize_kind": kind} | typed).terms()
        if terms.final_is_drawn and not terms.is_bandit and "required_share" not in typed:
            return msgspec.structs.replace(terms, required_share=SHARE_FOR_A_DRAW)
        return terms
