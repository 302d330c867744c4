"""The middle and the spread of an event's forecasts, with every expert weighing the same."""

from collections.abc import Callable

import numpy as np

from forecasting.curves import PERCENTILES, SPAN
from forecasting.questions import Continuous, MultipleChoice, Question
from forecasting.units import CERTAIN, Floats, Ints

SPREAD_BINS = 10


def middle_curve(question: Continuous, forecasts: Ints, middle: Callable[[Ints], Floats]) -> Ints:
    """Curves are pooled by percentile, so a crowd that agrees on 130 says 130."""
    if question.is_on_grid:
        return np.rint(middle(forecasts)).astype(np.int64)
    positions = middle(question.quantiles(forecasts, PERCENTILES))
    return np.ravel(question.through(positions[None], PERCENTILES))


def median_of(question: Question, forecasts: Ints) -> Ints:
    """One forecast: the median of each probability. Options are rescaled to sum to 1."""
    if isinstance(question, Continuous):
        return middle_curve(question, forecasts, lambda rows: np.median(rows, axis=0))
    median = np.median(forecasts, axis=0) / CERTAIN
    if isinstance(question, MultipleChoice):
        median = median if median.any() else forecasts.mean(axis=0)
        median /= median.sum()
    return np.ravel(question.forecasts([median]))


def zoomed(positions: Ints | Floats) -> tuple[int, int]:
    """The part of a range that holds these positions, with a margin. A range may be far wider."""
    low, high = (int(each) for each in np.clip([positions.min(), positions.max()], 0, SPAN))
    margin = (high - low) // 8 or SPAN // 100
    return max(0, low - margin), min(SPAN, high + margin)


def spread(question: Question, forecasts: Ints) -> tuple[Ints, tuple[int, int]]:
    """How many forecasts fall in each tenth of a scale, for each option; and that scale's ends.

    A forecast of a number or a date counts at its median, on the part of the range that they use.
    """
    points, (start, end) = forecasts, (0, CERTAIN)
    if isinstance(question, Continuous):
        points = question.quantiles(forecasts, [0.5])
        start, end = zoomed(points)
    bins, rows = (points - start) * SPREAD_BINS // (end - start), points.shape[1]
    cells = bins.clip(0, SPREAD_BINS - 1) + SPREAD_BINS * np.arange(rows)
    counts = np.bincount(cells.ravel(), minlength=rows * SPREAD_BINS)
    return counts.reshape(rows, SPREAD_BINS), (start, end)
