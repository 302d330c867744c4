"""A repeating event's prices against what happened."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from django.utils.translation import gettext

from forecasting.curves import SPAN
from forecasting.prices import levels_of
from forecasting.questions import ABOVE_RANGE, BELOW_RANGE, Continuous, Date, MultipleChoice
from tournament.briefing.runs import Run
from tournament.events.models import Event
from tournament.pages.charts import Axis, Chart, Series, as_percent, axis_over, even_axis
from tournament.pages.formatting import day
from tournament.prices.quotes import Quote


def run_chart(run: Run) -> Chart:
    first, times = run.quotes[0].event, [it.event.closes_at.timestamp() for it in run.quotes]
    x = Axis(gettext("Close"), times[0], times[-1], [times[0], times[-1]], _day)
    if isinstance(first.question, Continuous):
        return _of_values(run, x, times)
    question, option, place, label = first.question, "yes", 0, gettext("Chance of Yes")
    chances = np.array([it.event.question.probabilities(it.price) for it in run.quotes])
    if isinstance(question, MultipleChoice):
        place = int(chances.mean(axis=0).argmax())
        option = question.options[place]
        label = gettext("Chance of “%(option)s”") % {"option": option}
    happened = [float(it.event.outcome == option) for it in _resolved(run.quotes)]
    return Chart(
        run.title,
        gettext("A dot at the top means that it happened, and one at the bottom that it did not."),
        x,
        even_axis(label, 0, 1, as_percent),
        [
            Series(gettext("Last price"), times, chances[:, place].tolist()),
            _outcomes(run, happened),
        ],
    )


def _of_values(run: Run, x: Axis, times: list[float]) -> Chart:
    first = run.quotes[0].event
    quartiles = [
        [_value(it.event, share) for share in levels_of(it.event.question, it.price[None])[0]]
        for it in run.quotes
    ]
    low, middle, high = np.transpose(quartiles).tolist()
    outcomes = [_value(it.event) for it in _resolved(run.quotes)]
    is_date = isinstance(first.question, Date)
    label = gettext("Days after the close") if is_date else first.unit or gettext("Value")
    reading = gettext("About half of the dots should lie in the band.")
    if any(it.event.outcome in (BELOW_RANGE, ABOVE_RANGE) for it in run.quotes):
        reading += " " + gettext("An outcome beyond the range is drawn at its end.")
    series = [
        Series(gettext("Middle half"), times, low, "band", highs=high),
        Series(gettext("Last price"), times, middle),
        _outcomes(run, outcomes),
    ]
    return Chart(run.title, reading, x, axis_over(label, [*low, *high, *outcomes]), series)


def _value(event: Event, share: float | None = None) -> float:
    """At that share of the range, or else the outcome. Copies may have different ranges."""
    question = event.question
    assert isinstance(question, Continuous)
    if share is None and event.outcome in (BELOW_RANGE, ABOVE_RANGE):
        share = question.outcome_position(event.outcome) / SPAN
    value = question.number(event.outcome if share is None else question.value_at(share))
    return float(value) - (event.closes_at.toordinal() if isinstance(question, Date) else 0)


def _resolved(quotes: Sequence[Quote]) -> list[Quote]:
    return [it for it in quotes if it.event.outcome]


def _outcomes(run: Run, values: list[float]) -> Series:
    events = [it.event for it in _resolved(run.quotes)]
    times, titles = [it.closes_at.timestamp() for it in events], [it.title for it in events]
    return Series(gettext("What happened"), times, values, "dots", 1, names=titles)


def _day(time: float) -> str:
    return day(datetime.fromtimestamp(time, UTC))
