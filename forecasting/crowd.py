"""The crowd's forecast. It pays nobody, so it is free to use any good aggregate."""

import numpy as np

from forecasting.questions import Binary, MultipleChoice, Question
from forecasting.scoring import Submissions
from forecasting.units import CERTAIN, Floats, Ints

_TRUST_PER_LOSS = 0.5
_HISTORY_POINTS = 60
SPREAD_BINS = 10


def median_forecast(question: Question, forecasts: Ints) -> Floats:
    """The median of each probability, from 0 to 1. Options are rescaled to sum to 1."""
    median: Floats = np.median(forecasts, axis=0) / CERTAIN
    if not isinstance(question, MultipleChoice):
        return median
    if not median.any():
        median = forecasts.mean(axis=0)
    return median / median.sum()


def weighted_forecast(forecasts: Ints, past_losses: Floats) -> Floats:
    """The mean forecast, with each expert weighted by exp(-past total loss / 2)."""
    weights = np.exp(-_TRUST_PER_LOSS * (past_losses - past_losses.min()))
    mean: Floats = np.average(forecasts, axis=0, weights=weights) / CERTAIN
    return mean


def spread(question: Question, forecasts: Ints) -> Ints:
    """How many forecasts fall in each tenth of the scale, in one row for each option.

    For a numeric or date event the scale is its range, and a forecast counts at its median.
    """
    if isinstance(question, Binary | MultipleChoice):
        bins = forecasts * SPREAD_BINS // CERTAIN
    else:
        bins = (forecasts < CERTAIN // 2).sum(axis=1, keepdims=True) * SPREAD_BINS // question.width
    rows = bins.shape[1]
    cells = bins.clip(max=SPREAD_BINS - 1) + SPREAD_BINS * np.arange(rows)
    return np.bincount(cells.ravel(), minlength=rows * SPREAD_BINS).reshape(rows, SPREAD_BINS)


def crowd_history(question: Question, submissions: Submissions) -> tuple[Ints, Floats]:
    """Up to 60 times, spread over the submissions, and the median of those standing at each."""
    times = np.unique(submissions.times)
    picks = np.linspace(0, len(times) - 1, min(len(times), _HISTORY_POINTS))
    times = times[picks.round().astype(np.int64)]
    medians = [
        median_forecast(question, submissions.where(submissions.times <= time).latest().values)
        for time in times
    ]
    return times, np.array(medians).reshape(len(times), question.width)
