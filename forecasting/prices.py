"""The price: the forecasts pooled by bankroll. It pays nobody, so it may be any good aggregate.

Each way of pooling measured best on real contests: see docs/reference/measurements.md.
"""

import math
from functools import partial

import numpy as np

from forecasting.batches import BATCH_CELLS, batched
from forecasting.crowd import middle_curve
from forecasting.curves import PERCENTILES, SPAN
from forecasting.prizes import apportion
from forecasting.questions import Binary, Continuous, MultipleChoice, Numeric, Question
from forecasting.scoring import Submissions
from forecasting.units import CERTAIN, Floats, Ints

_PERCENT = CERTAIN // 100
_QUARTILES = (0.25, 0.5, 0.75)
_PAST_PRICES = 60
_FEWEST_VOICES = 3
_MOST_DECIMALS = 29


def price_of(question: Question, forecasts: Ints, bankrolls: Floats) -> Ints:
    """One forecast that pools these rows, weighted by the `price_weights` of their bankrolls.

    For yes or no it is the mean of the log-odds, each held within 1% to 99%. For options it is the
    mean of each option's logarithm. For a number or a date it is the median of each percentile.

    >>> price_of(Binary(), Binary().forecasts([[0.9], [0.5]]), np.array([1000.0, 1000.0]))
    array([750000])
    """
    weights = price_weights(bankrolls)
    if isinstance(question, Continuous):
        return middle_curve(question, forecasts, partial(weighted_median, weights=weights))
    return np.ravel(_from_logarithms(question, weights[None] @ _logarithms(question, forecasts)))


def price_weights(bankrolls: Floats) -> Floats:
    """In proportion to the bankrolls, but nobody has more than a third, or one of two a half.

    What is cut off goes to the others in proportion. Each row of a matrix is a crowd of its own.

    >>> price_weights(np.array([9000, 500, 300, 200])).round(3).tolist()
    [0.333, 0.333, 0.2, 0.133]
    """
    cap = 1 / np.count_nonzero(bankrolls, axis=-1, keepdims=True).clip(1, _FEWEST_VOICES)
    weights: Floats = bankrolls / bankrolls.sum(axis=-1, keepdims=True)
    for _ in range(_FEWEST_VOICES - 1):
        is_capped = weights >= cap
        rest = np.where(is_capped, 0, bankrolls)
        total = rest.sum(axis=-1, keepdims=True)
        left = 1 - cap * is_capped.sum(axis=-1, keepdims=True)
        weights = np.where(is_capped, cap, rest / np.where(total, total, 1) * left)
    return weights


def weights_of(bankrolls: Floats) -> Floats:
    """A bankroll may be too small for a double. NaN, for one who holds none, weighs nothing."""
    weights: Floats = np.nan_to_num(bankrolls.clip(min=1e-200))
    return weights


def weighted_median(rows: Ints, weights: Floats) -> Floats:
    """Of each column. The weights sum to 1; where they split evenly, it is the midpoint."""
    order = np.argsort(rows, axis=0)
    below, columns = weights[order].cumsum(axis=0), np.arange(rows.shape[1])
    low, high = (order[(below < half).sum(axis=0), columns] for half in (0.5 - 1e-9, 0.5 + 1e-9))
    median: Floats = (rows[low, columns] + rows[high, columns]) / 2
    return median


def _logarithms(question: Binary | MultipleChoice, forecasts: Ints) -> Floats:
    """No option counts as less than a fiftieth of an even share, so nobody holds a veto."""
    chances = forecasts / CERTAIN
    if isinstance(question, Binary):
        chances = np.hstack([chances, 1 - chances])
    least = 0.02 / chances.shape[1]
    logarithms: Floats = np.log(chances.clip(least, 1 - least))
    return logarithms


def _from_logarithms(question: Binary | MultipleChoice, logarithms: Floats) -> Ints:
    chances = np.exp(logarithms)
    chances /= chances.sum(axis=1, keepdims=True)
    return question.forecasts(chances[:, : question.width])


def past_prices(question: Question, given: Submissions, bankrolls: Floats) -> tuple[Ints, Ints]:
    """Up to 60 times, spread over the forecasts, and the price of those current at each.

    `bankrolls` is by entry number.
    """
    times = np.unique(given.times)
    picks = np.linspace(0, len(times) - 1, min(len(times), _PAST_PRICES))
    times = times[picks.round().astype(np.int64)]
    if isinstance(question, Continuous):
        current = (given.where(given.times <= time).latest() for time in times)
        prices = [price_of(question, each.values, bankrolls[each.entries]) for each in current]
        return times, question.stack(prices)
    logarithms, held, pooled = _logarithms(question, given.values), bankrolls[given.entries], []
    until = np.where(given.is_latest, times[-1] + 1, np.roll(given.times, -1))
    for some in batched(times.tolist(), BATCH_CELLS // len(held)):
        at = np.array(some)[:, None]
        pooled.append(price_weights(held * ((given.times <= at) & (at < until))) @ logarithms)
    return times, _from_logarithms(question, np.vstack(pooled))


def in_whole_percents(question: Question, forecast: Ints) -> Ints:
    """What may be shown of a pooled forecast while those in it are sealed.

    >>> in_whole_percents(Binary(), np.array([734_999])).tolist()
    [730000]
    """
    if isinstance(question, MultipleChoice):
        return np.array(apportion(100, forecast.tolist())) * _PERCENT
    if isinstance(question, Binary) or question.is_on_grid:
        return np.rint(forecast / _PERCENT).astype(np.int64) * _PERCENT
    positions = question.quantiles(forecast[None], PERCENTILES)[0]
    if isinstance(question, Numeric):
        positions = _at_round_numbers(question, positions)
    else:
        days = int(question.ends[1] - question.ends[0])
        positions = np.rint(np.rint(positions / SPAN * days) / days * SPAN).astype(np.int64)
    return np.ravel(question.through(positions[None], PERCENTILES))


def _at_round_numbers(question: Numeric, positions: Ints) -> Ints:
    """Each value drops the digits that are worth under two percent of probability where it lies.

    It keeps three significant digits, and never passes the percentile beside it.
    """
    values = np.array([question.number_at(at / SPAN) for at in positions.tolist()])
    units = np.minimum(2 * _to_nearest(values), abs(values) / 100).clip(min=10.0**-_MOST_DECIMALS)
    rounded = np.array(
        [
            question.position(str(round(value, -math.floor(math.log10(unit)))))
            for value, unit in zip(values.clip(-1e30, 1e30).tolist(), units.tolist(), strict=True)
        ]
    )
    # A double cannot tell the values of every range apart.
    is_near = abs(rounded - positions) <= 2 * _to_nearest(positions / 1) + 1
    return np.sort(np.where(is_near, rounded, positions))


def _to_nearest(rising: Floats) -> Floats:
    gaps = np.diff(rising, prepend=-np.inf, append=np.inf)
    nearest: Floats = np.minimum(gaps[:-1], gaps[1:])
    return nearest


def levels_of(question: Question, forecasts: Ints) -> Floats:
    """What a chart draws of each forecast, from 0 to 1: its probabilities, or its quartiles."""
    if isinstance(question, Continuous):
        return question.quantiles(forecasts, _QUARTILES).clip(0, SPAN) / SPAN
    return question.probabilities(forecasts)


def leading_level(question: Question, levels: Floats) -> int:
    """Which of one forecast's levels is its headline: the likeliest option, or the median."""
    return _QUARTILES.index(0.5) if isinstance(question, Continuous) else int(levels.argmax())


def thinned(times: Ints, most: int) -> Ints:
    """Which of these rising times to keep: the first, and the last in each of `most` spans.

    The spans double as time goes by, so thinning again after each new time keeps the same ones.

    >>> thinned(np.array([0, 1, 2, 3, 9, 15]), 4).tolist()
    [0, 3, 4, 5]
    """
    spans = (times - times[0]) >> (int(times[-1] - times[0]) // most).bit_length()
    return np.union1d([0], np.flatnonzero(np.diff(spans, append=-1)))
