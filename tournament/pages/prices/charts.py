"""Charts of an event's forecasts."""

import numpy as np
from django.utils import timezone

from forecasting.crowd import SPREAD_BINS
from forecasting.quantiles import GRID, quantile_position
from forecasting.questions import Binary, Continuous, MultipleChoice
from forecasting.units import CERTAIN, Floats, microseconds, moment_of
from tournament.events.models import Event
from tournament.pages.charts import Axis, Chart, Series, axis_over, even_axis, percent_axis

_SHOWN_OPTIONS = 4


def _range_axis(event: Event, question: Continuous) -> Axis:
    return even_axis(event.unit or question.label, 0, 1, question.value_at)


def _shown_options(event: Event) -> dict[int, str]:
    question, crowd = event.question, event.crowd_forecast
    if not isinstance(question, MultipleChoice) or crowd is None:
        return {0: "Yes"}
    return {
        option: question.options[option]
        for option in np.argsort(-crowd, kind="stable")[:_SHOWN_OPTIONS]
    }


def crowd_over_time(event: Event) -> Chart | None:
    question, times = event.question, event.summary.history_times.tolist()
    if len(times) < 2:
        return None
    history = event.summary.history.reshape(len(times), -1) / CERTAIN
    times, history = [*times, microseconds(event.closes_at)], np.vstack([history, history[-1]])
    pattern = "%d %b" if times[-1] - times[0] > 3 * 86400e6 else "%d %b %H:%M"
    x = even_axis(
        f"Time ({timezone.get_current_timezone_name()})",
        times[0],
        times[-1],
        lambda time: timezone.localtime(moment_of(int(time))).strftime(pattern).lstrip("0"),
    )
    if isinstance(question, Continuous):
        low, median, high = (
            [min(1, max(0, quantile_position(cdf, level))) for cdf in history]
            for level in (0.25, 0.5, 0.75)
        )
        y = _range_axis(event, question)
        series = [
            Series("Middle half", times, low, "band", highs=high),
            Series("Median", times, median),
        ]
    else:
        y = percent_axis("Probability")
        series = [
            Series(label, times, history[:, option].tolist(), "steps", tone)
            for tone, (option, label) in enumerate(_shown_options(event).items())
        ]
    return Chart(
        "The crowd over time",
        "Like a market's price: the median of the forecasts that stood at each moment.",
        x,
        y,
        series,
    )


def spread_of_forecasts(event: Event) -> Chart:
    question = event.question
    option, label = next(iter(_shown_options(event).items()))
    counts = event.summary.spread.reshape(-1, SPREAD_BINS)[option].tolist()
    if isinstance(question, Binary | MultipleChoice):
        x = percent_axis(f"Probability of “{label}”")
    else:
        x = _range_axis(event, question)
    middles = ((np.arange(SPREAD_BINS) + 0.5) / SPREAD_BINS).tolist()
    return Chart(
        "The spread of forecasts",
        "Each bar counts the experts whose last forecast was centred there.",
        x,
        axis_over("Experts", [0, *counts], whole=True),
        [Series("Experts", middles, counts, "bars")],
    )


def distributions(event: Event, question: Continuous, cdfs: dict[str, Floats]) -> Chart:
    return Chart(
        "The whole forecast",
        "The curve gives the chance that the outcome is at most that value; it is steepest "
        "where the outcome is likeliest.",
        _range_axis(event, question),
        percent_axis("Chance"),
        [
            Series(label, GRID.tolist(), cdf.tolist(), tone=tone)
            for tone, (label, cdf) in enumerate(cdfs.items())
        ],
    )
