"""Why honesty pays, and the comparison of the rules."""

from functools import lru_cache
from typing import Any

import numpy as np
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from forecasting.lab.audit import REPORTS, Chances, Situation
from forecasting.rules import DEFAULT_RULE, make_rule
from forecasting.selection import Rule
from forecasting.units import Floats
from tournament.lab.advice import advice_for
from tournament.pages.access import Visit, tournament_page
from tournament.pages.charts import Chart, Series, as_percent, axis_over, percent_axis
from tournament.pages.forms import Form

_SITUATION = Situation(rivals=(0.35, 0.6, 0.85))
_START = {"belief": 70, "report": 70}


class DialsForm(Form):
    belief = forms.IntegerField(min_value=1, max_value=99)
    report = forms.IntegerField(min_value=0, max_value=100)


class SizeForm(Form):
    experts = forms.IntegerField()
    events = forms.IntegerField()


@lru_cache(64)
def _chances(rule: Rule) -> Floats:
    """`[report, outcome]`. The situation is fixed, so a visitor cannot make this grow."""
    chances = Chances(rule, _SITUATION)
    return np.array(
        [[chances.given(report, outcome)[0] for outcome in ("yes", "no")] for report in REPORTS]
    )


def _under(rule: Rule, belief: int, report: int) -> dict[str, Any]:
    curve = _chances(rule) @ [belief / 100, 1 - belief / 100]
    best = np.flatnonzero(curve > curve.max() - 1e-12)
    chart = Chart(
        rule.label(),
        "The higher the curve, the better that report serves you.",
        percent_axis("Your report"),
        axis_over("Your chance of winning", curve, lambda chance: as_percent(chance, 4)),
        [
            Series("Chance", REPORTS.tolist(), curve.tolist()),
            Series("Your belief", [belief / 100] * 2, [curve.min(), curve.max()], "guide", 2),
            Series("Your report", [report / 100], [curve[report]], "marker", 1),
        ],
    )
    return {"chart": chart, "chance": curve[report], "best": best[abs(best - belief).argmin()]}


def _honesty(request: HttpRequest, rule: Rule) -> dict[str, Any]:
    form = DialsForm(request.GET)
    dials = form.cleaned_data if form.is_valid() else _START
    rules = dict.fromkeys([make_rule("top-score"), rule])
    return {
        "rivals": _SITUATION.rivals,
        "rules": [_under(each, **dials) for each in rules],
        **dials,
    }


def honesty(request: HttpRequest) -> HttpResponse:
    context = _honesty(request, make_rule(DEFAULT_RULE))
    return render(request, "lab/honesty.html", context | {"frame": "base.html"})


@tournament_page
def honesty_here(visit: Visit) -> HttpResponse:
    rule = visit.tournament.terms.draw_rule("round", visit.tournament.entry_count)
    return visit.render(
        "lab/honesty.html", frame="tournament/base.html", **_honesty(visit.request, rule)
    )


def advice(request: HttpRequest) -> HttpResponse:
    form, found = SizeForm({"experts": "30", "events": "50"} | request.GET.dict()), None
    if form.is_valid():
        with form.showing_refusals():
            found = advice_for(**form.cleaned_data)
    return render(request, "lab/advice.html", {"form": form, "advice": found})
