"""The curve of a forecast of a number or a date, and what it stands to win."""

import numpy as np
from django.template.loader import render_to_string
from django.utils.translation import gettext

from forecasting.curves import SPAN
from forecasting.questions import Continuous
from forecasting.units import CERTAIN, Ints
from tournament.events.models import Event
from tournament.forecasts.reading import OwnForecast
from tournament.forecasts.submitting import Checked
from tournament.pages.charts import Axis, Chart, Series, percent_axis
from tournament.pages.forecast_text import brief_words, outcome_words
from tournament.pages.forecasts.stakes import Stake


def _ticks(question: Continuous, row: Ints, start: int, end: int) -> list[int]:
    """At the forecast's own values, but for a best guess that would run into another."""
    low, median, high = (
        question.quantiles(row[None], (0.05, 0.5, 0.95))[0].clip(start, end).tolist()
    )
    room = (end - start) // 3
    if high - low < room:
        return [median]
    return [low, median, high] if low + room < median < high - room else [low, high]


def _chart(event: Event, question: Continuous, row: Ints) -> Chart:
    """It shows the part of the range where the curve rises, however narrow that is."""
    start, end = question.quantiles(row[None], (0.001, 0.999))[0].tolist()
    margin = (end - start) // 10 or SPAN // 20
    start, end = max(0, start - margin), min(SPAN, end + margin)
    if start >= end:
        start, end = 0, SPAN
    curve = question.curves_of(row[None])[0]
    positions, chances = curve[0::2], curve[1::2]
    inside = (start < positions) & (positions <= end)
    first, last = np.interp([start, end], positions, chances)
    xs, ys = [start, *positions[inside].tolist(), end], [first, *chances[inside].tolist(), last]
    return Chart(
        gettext("Your forecast"),
        gettext(
            "The chance that the outcome is at most each value. It is steepest where you expect it."
        ),
        Axis(
            event.unit or gettext(question.label),
            start,
            end,
            _ticks(question, row, start, end),
            lambda position: brief_words(question.value_at(position / SPAN), question),
        ),
        percent_axis(gettext("Chance")),
        [Series(gettext("Your forecast"), xs, [float(chance) / CERTAIN for chance in ys])],
    )


def preview_of(event: Event, forecast: OwnForecast | Checked | None, stake: Stake | None) -> str:
    question = event.question
    if forecast is None or not isinstance(question, Continuous):
        return ""
    gains = {}
    if stake:
        median = int(question.quantiles(forecast.values[None], [0.5])[0, 0].clip(0, SPAN))
        outcomes = (question.low, question.value_at(median / SPAN), question.high)
        found = stake.figures(forecast.values, outcomes)
        gains = {outcome_words(it, event): gain for it, gain in zip(outcomes, found, strict=True)}
    return render_to_string(
        "forecasts/preview.html",
        {"chart": _chart(event, question, forecast.values), "gains": gains.items(), "stake": stake},
    )
