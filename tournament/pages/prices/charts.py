"""Charts of an event's price and forecasts."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

import numpy as np
from django.utils import dateformat, timezone
from django.utils.translation import gettext

from forecasting.crowd import SPREAD_BINS, zoomed
from forecasting.curves import SPAN
from forecasting.prices import levels_of
from forecasting.questions import Continuous, Date, Discrete, MultipleChoice
from forecasting.units import CERTAIN, Floats, Ints, microseconds, moment_of
from tournament.events.models import Event
from tournament.pages.charts import Axis, Chart, Series, axis_over, even_axis, percent_axis
from tournament.pages.forecast_text import brief_words
from tournament.pages.formatting import local_time
from tournament.prices.models import Price
from tournament.prices.quotes import Quote

_CHARTED_OPTIONS = 4
_CURVE_POINTS = 80
_DAY = 86_400 * 10**6


def _range_axis(event: Event, question: Continuous, start: float = 0, end: float = 1) -> Axis:
    def words(share: float) -> str:
        return brief_words(question.value_at(share), question)

    axis = even_axis(event.unit or gettext(question.label), start, end, words)
    if isinstance(question, Date):
        return axis
    ends = (float(question.value_at(share)) for share in (start, end))
    values = axis_over("", ends, whole=isinstance(question, Discrete), snug=True).ticks
    # Three at most, so that long numbers do not run together on a phone.
    texts = (f"{round(value, 29):.12g}" for value in values[:: 2 if len(values) > 3 else 1])
    ticks = [tick for text in texts if start <= (tick := question.position(text) / SPAN) <= end]
    is_legible = len(ticks) > 1 and min(np.diff(ticks)) > (end - start) / 5
    return replace(axis, ticks=ticks) if is_legible else axis


def _time_axis(start: int, end: int) -> Axis:
    def clock(pattern: str) -> Callable[[float], str]:
        return lambda time: dateformat.format(local_time(moment_of(int(time))), pattern)

    # Translators: a day and its month, in the letters of Django's `date` filter.
    day = gettext("j M")
    # Translators: a date and a time, in the letters of Django's `date` filter.
    exact = gettext("j M Y, H:i")
    tick = day if end - start > 3 * _DAY else "H:i" if end - start < _DAY / 2 else f"{day} H:i"
    label = gettext("Time (%(zone)s)") % {"zone": timezone.get_current_timezone_name()}
    return replace(even_axis(label, start, end, clock(tick)), exact_text=clock(exact))


def shown_options(event: Event, chances: Floats, most: int = _CHARTED_OPTIONS) -> dict[int, str]:
    """The likeliest few, and always the one that happened."""
    question = event.question
    if not isinstance(question, MultipleChoice):
        return {0: gettext("Yes")}
    likeliest = np.argsort(-chances, kind="stable").tolist()
    likeliest.sort(key=lambda option: question.options[option] != event.outcome)
    return {option: question.options[option] for option in likeliest[:most]}


def price_over_time(quote: Quote, price: Price, now: datetime) -> Chart | None:
    event, question = quote.event, quote.event.question
    end = microseconds(price.cut_at or (now if quote.is_live else event.closes_at))
    in_time = price.outline_times < end if price.cut_at else slice(None)
    times, levels = price.outline_times[in_time].tolist(), price.levels[in_time]
    if len(times) < (1 if quote.is_live else 2):
        return None
    times.append(max(end, times[-1] + 10**6))
    levels = np.vstack([levels, levels_of(question, price.row[None])])
    if isinstance(question, Continuous):
        y = _range_axis(event, question, *(end / SPAN for end in zoomed(levels * SPAN)))
        # Each level holds until the next, so the band takes every time twice.
        stepped, (low, _, high) = np.repeat(times, 2)[1:], np.repeat(levels, 2, axis=0)[:-1].T
        series = [
            Series(
                gettext("Middle half"), stepped.tolist(), low.tolist(), "band", highs=high.tolist()
            ),
            Series(gettext("Best guess"), times, levels[:, 1].tolist(), "steps"),
        ]
    else:
        y = percent_axis(gettext("Probability"))
        series = [
            Series(label, times, levels[:, option].tolist(), "steps", tone)
            for tone, (option, label) in enumerate(shown_options(event, levels[-1]).items())
        ]
    if price.was_live:
        reading = gettext("As it was published.")
    elif quote.has_price:
        reading = gettext(
            "Worked out after the close, from the forecasts that stood at each moment."
        )
    else:
        reading = gettext("The forecasts that stood at each moment, combined with equal weights.")
    title = gettext("The price over time") if quote.has_price else gettext("The crowd over time")
    return Chart(title, reading, _time_axis(times[0], times[-1]), y, series)


def forecast_charts(event: Event, quote: Quote | None, selected: Ints | None = None) -> list[Chart]:
    """For an event whose forecasts are in view. `selected` is bandit mode's official forecast."""
    if quote is None:
        return []
    prices = Price.objects.filter(event=event, is_closing=event.is_unsealed)
    price, question = prices.only("spread", "spread_ends").first(), event.question
    has_spread = price is not None and price.spread.size and quote.forecasters > 1
    charts = [_spread_of_forecasts(quote, price)] if price and has_spread else []
    if isinstance(question, Continuous):
        rows = {gettext("The price") if quote.has_price else gettext("The crowd"): quote.price}
        rows |= {} if selected is None else {gettext("Selected expert"): selected}
        charts.append(_distributions(event, question, rows))
    return charts


def _spread_of_forecasts(quote: Quote, price: Price) -> Chart:
    event, question = quote.event, quote.event.question
    if isinstance(question, Continuous):
        option, x = 0, _range_axis(event, question, *(price.spread_ends / SPAN).tolist())
    else:
        option, label = next(
            iter(shown_options(event, question.probabilities(quote.price)).items())
        )
        x = percent_axis(gettext("Probability of “%(option)s”") % {"option": label})
    counts = price.histograms[option].tolist()
    middles = np.linspace(x.start, x.end, 2 * SPREAD_BINS + 1)[1::2].tolist()
    return Chart(
        gettext("The spread of forecasts"),
        gettext("Each bar counts the experts whose last forecast was centred there."),
        x,
        axis_over(gettext("Experts"), [0, *counts], whole=True),
        [Series(gettext("Experts"), middles, counts, "bars")],
    )


def _distributions(event: Event, question: Continuous, rows: dict[str, Ints]) -> Chart:
    forecasts = question.stack(list(rows.values()))
    start, end = zoomed(question.quantiles(forecasts, (0.01, 0.99)))
    positions = np.linspace(start, end, _CURVE_POINTS)
    series = [
        Series(label, (positions / SPAN).tolist(), (chances / CERTAIN).tolist(), tone=tone)
        for tone, (label, curve) in enumerate(zip(rows, question.curves_of(forecasts), strict=True))
        for chances in [np.interp(positions, curve[0::2], curve[1::2])]
    ]
    return Chart(
        gettext("The whole forecast"),
        gettext(
            "The curve gives the chance that the outcome is at most that value; it is steepest "
            "where the outcome is likeliest."
        ),
        _range_axis(event, question, start / SPAN, end / SPAN),
        percent_axis(gettext("Chance")),
        series,
    )
