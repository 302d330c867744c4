"""The comparison of the rules, for a tournament of a given size."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy

from forecasting.errors import NotAllowed
from forecasting.lab.advice import TRUTHFUL_DRAW, Advice, RuleAdvice, times_even
from forecasting.language import numerals
from forecasting.odds import percent
from forecasting.rule_words import in_words
from forecasting.rules import DEFAULT_FINAL_RULE, RULES
from forecasting.selection import Truthfulness
from forecasting.terms import PLANNED_EVENTS
from tournament.lab.advice import advice_for
from tournament.pages.forms import Form

USUAL_EXPERTS = 30


class SizeForm(Form):
    experts = forms.IntegerField(label=gettext_lazy("Entrants"), min_value=2)
    events = forms.IntegerField(label=gettext_lazy("Events"), min_value=1)


def _shown(row: RuleAdvice, experts: int) -> dict[str, Any]:
    roughly = row["best_margin"] / row["best"] / 2
    rule = RULES[row["rule"]]
    words = in_words(rule)
    return {
        "rule": rule.name,
        "label": words.title,
        "guarantee": words.guarantee,
        "rewards_lies": rule.truthfulness is Truthfulness.NONE,
        "edge": numerals(f"{row['edge']:z.{1 if row['edge_margin'] > 0.03 else 2}f}"),
        "best": times_even(row["best"], experts, row["best_margin"]),
        "median": times_even(row["median"], experts),
        "uninformed": times_even(row["uninformed"], experts),
        "largest": percent(row["largest"], row["largest"] * max(roughly, 0.02) / 3),
    }


def comparison(advice: Advice) -> dict[str, Any]:
    """The context of lab/choice.html and lab/advice.html."""
    rows = {row["rule"]: _shown(row, advice["experts"]) for row in advice["rules"]}
    return {
        "advice": advice,
        "rows": rows.values(),
        "bankroll": rows[DEFAULT_FINAL_RULE],
        "draw": rows[TRUTHFUL_DRAW],
    }


def advice(request: HttpRequest) -> HttpResponse:
    usual = {"experts": USUAL_EXPERTS, "events": PLANNED_EVENTS}
    form, found = SizeForm(usual | {name: it for name, it in request.GET.items() if it}), None
    if form.is_valid():
        try:
            with form.showing_refusals():
                found = advice_for(request, **form.cleaned_data)
        except NotAllowed as refusal:
            form.add_error(None, str(refusal))
    return render(request, "lab/advice.html", {"form": form} | (comparison(found) if found else {}))
