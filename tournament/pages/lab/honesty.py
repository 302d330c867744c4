"""Why honesty pays: an expert's chance against their report, under each rule."""

from functools import lru_cache
from typing import Any

import numpy as np
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, pgettext

from forecasting.lab.audit import REPORTS, Chances, Situation
from forecasting.rule_words import in_words
from forecasting.rules import DEFAULT_FINAL_RULE, DEFAULT_RULE, make_rule
from forecasting.rules.market import Market
from forecasting.selection import Rule
from forecasting.units import Floats
from tournament.pages.access import Visit, tournament_page
from tournament.pages.charts import Chart, Series, as_percent, axis_over, percent_axis
from tournament.pages.forms import Form

_ONE_EVENT = Situation(rivals=(0.35, 0.6, 0.85))
# On a last event the market is exactly truthful, so one event alone would flatter it.
_WITH_MORE_TO_COME = Situation(_ONE_EVENT.rivals, after=((0.1, 0.3, 0.3, 0.3),) * 5)
_START = {"belief": 70, "report": 70}


class DialsForm(Form):
    belief = forms.IntegerField(min_value=1, max_value=99)
    report = forms.IntegerField(min_value=0, max_value=100)


@lru_cache(64)
def _chances(rule: Rule) -> Floats:
    """`[report, outcome]`. The situation is fixed, so a visitor cannot make this grow."""
    chances = Chances(rule, _WITH_MORE_TO_COME if isinstance(rule, Market) else _ONE_EVENT)
    return np.array(
        [[chances.given(report, outcome)[0] for outcome in ("yes", "no")] for report in REPORTS]
    )


def _under(rule: Rule, belief: int, report: int) -> dict[str, Any]:
    curve = _chances(rule) @ [belief / 100, 1 - belief / 100]
    best = np.flatnonzero(curve > curve.max() - 1e-12)
    is_market = isinstance(rule, Market)
    figure = gettext("Your expected share") if is_market else gettext("Your chance of winning")
    reported = pgettext("the probability that you state", "Your report")
    chart = Chart(
        in_words(type(rule)).label,
        gettext("The higher the curve, the better that report serves you."),
        percent_axis(reported),
        axis_over(figure, curve, lambda chance: as_percent(chance, 4)),
        [
            Series(figure, REPORTS.tolist(), curve.tolist()),
            Series(
                gettext("Your belief"), [belief / 100] * 2, [curve.min(), curve.max()], "guide", 2
            ),
            Series(reported, [report / 100], [curve[report]], "marker", 1),
        ],
    )
    return {
        "chart": chart,
        "name": rule.name,
        "is_market": is_market,
        "truthfulness": rule.truthfulness.name,
        "chance": curve[report],
        "best": best[abs(best - belief).argmin()],
        "gain": 100 * (curve.max() - curve[belief]),
    }


def _honesty(request: HttpRequest, *rules: Rule) -> dict[str, Any]:
    form = DialsForm(request.GET)
    dials = form.cleaned_data if form.is_valid() else _START
    shown = {rule.name: rule for rule in (make_rule("top-score"), *rules)}
    return {
        "rivals": _ONE_EVENT.rivals,
        "rules": [_under(each, **dials) for each in shown.values()],
        **dials,
    }


def honesty(request: HttpRequest) -> HttpResponse:
    context = _honesty(request, make_rule(DEFAULT_FINAL_RULE), make_rule(DEFAULT_RULE))
    return render(request, "lab/honesty.html", context | {"frame": "base.html"})


@tournament_page
def honesty_here(visit: Visit) -> HttpResponse:
    terms, roster = visit.tournament.terms, visit.tournament.entry_count
    if terms.paid_places:  # the curves hold only where everyone is paid
        return redirect(reverse("rules", args=[visit.tournament.slug], fragment="honesty"))
    rules = terms.draw_rule("final", roster), terms.draw_rule("round", roster)
    return visit.render(
        "lab/honesty.html", frame="tournament/base.html", **_honesty(visit.request, *rules)
    )
