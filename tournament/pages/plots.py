"""The charts of a tournament's pages."""

import numpy as np
from django.utils import timezone

from forecasting.crowd import SPREAD_BINS
from forecasting.quantiles import GRID, quantile_position
from forecasting.questions import Binary, Continuous, MultipleChoice
from forecasting.units import CERTAIN, Floats, microseconds, moment_of
from tournament.draws.profile import Record
from tournament.draws.regret import Regret
from tournament.events.models import Event
from tournament.pages.charts import Axis, Chart, Series, axis_over, even_axis, percent_axis
from tournament.storage import unpack

_SHOWN_OPTIONS = 4
_SHOWN_LOSSES = 300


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
    question, times = event.question, unpack(event.count.history_times).tolist()
    if len(times) < 2:
        return None
    history = unpack(event.count.history).reshape(len(times), -1) / CERTAIN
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
    counts = unpack(event.count.spread).reshape(-1, SPREAD_BINS)[option].tolist()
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


def regret_over_time(regret: Regret, name: str) -> Chart:
    rounds = [0, *regret["rounds"]]
    curves = {key: [0, *values] for key, values in regret["curves"].items()}
    if regret["is_estimate"]:
        series = [
            Series("95% interval", rounds, curves["low"], "band", highs=curves["high"]),
            Series("Estimate", rounds, curves["estimate"]),
        ]
    else:
        series = [
            Series(label, rounds, curves[key], tone=tone)
            for tone, (key, label) in enumerate(
                (("realised", "Realised"), ("expected", "Expected"), ("raffle", "A raffle"))
            )
        ]
    return Chart(
        f"{name} over time",
        "Lower is better, and a curve that flattens means that the draws have found the best "
        "expert.",
        axis_over("Resolved events", rounds, whole=True, snug=True),
        axis_over(name, (value for curve in curves.values() for value in curve)),
        series,
    )


def expert_charts(record: Record) -> list[Chart]:
    charts = []
    if record.calibration:
        stated, happened, _ = zip(*record.calibration, strict=True)
        charts.append(
            Chart(
                "Calibration",
                "Dots on the diagonal mean that things happen as often as this expert says "
                "they will.",
                percent_axis("Probability given"),
                percent_axis("Share that happened"),
                [
                    Series("Perfect", [0, 1], [0, 1], "guide", 2),
                    Series("This expert", stated, happened, "dots"),
                ],
            )
        )
    if record.losses:
        losses = list(record.losses.values())[-_SHOWN_LOSSES:]
        places = range(len(record.losses) - len(losses) + 1, len(record.losses) + 1)
        x = axis_over("Resolved events, in order", places, whole=True, snug=True)
        x = Axis(
            x.label,
            places[0] - 0.5,
            places[-1] + 0.5,
            [tick for tick in x.ticks if tick <= places[-1]],
        )
        reading = "Shorter is better; saying 50% on a yes-or-no event costs 0.25."
        charts.append(
            Chart(
                "Loss per event",
                reading,
                x,
                axis_over("Loss", [0, *losses]),
                [Series("Loss", places, losses, "bars")],
            )
        )
    if len(record.ranks) > 1:
        after, ranks = zip(*record.ranks, strict=True)
        y = axis_over("Rank", [1, *ranks], whole=True, snug=True)
        y = Axis(y.label, y.end, y.start, [1, *(tick for tick in y.ticks if y.position(tick) > 10)])
        x = axis_over("Resolved events", after, whole=True, snug=True)
        charts.append(
            Chart(
                "Rank over time", "First place is at the top.", x, y, [Series("Rank", after, ranks)]
            )
        )
    return charts
