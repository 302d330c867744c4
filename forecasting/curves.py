"""A forecast of a number or a date is a curve: a cumulative distribution made of straight pieces.

A curve is a row of corners [x0, p0, x1, p1, ...]: the outcome is at most the position x with
probability p, in millionths. Positions run from 0 to SPAN over the event's range, and on beyond
it. Before its first corner and after its last, a curve is flat. Rows are padded to one length by
repeating the last corner.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from forecasting.errors import InvalidInput
from forecasting.language import gettext
from forecasting.units import CERTAIN, Floats, Ints

SPAN = 10**12
FAR = 1000 * SPAN
"""No position is further from 0, so a double holds each exactly."""
MOST_QUANTILES = 201
MOST_CORNERS = MOST_QUANTILES + 2
LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
"""The quantiles that the pages ask for."""
PERCENTILES = tuple(percent / 100 for percent in range(101))

_CELLS_AT_ONCE = 100_000


def _joined(positions: ArrayLike, chances: ArrayLike) -> Ints:
    corners: Ints = np.stack(np.broadcast_arrays(positions, chances), axis=2)
    return corners.reshape(len(corners), 2 * corners.shape[1])


def _millionths(levels: Sequence[float]) -> list[int]:
    if not 1 <= len(levels) <= MOST_QUANTILES:
        raise InvalidInput(f"Give from 1 to {MOST_QUANTILES} quantiles.")
    for level in levels:
        if not 0 <= level <= 1:
            raise InvalidInput(f"A quantile's level lies between 0 and 1, not {level:g}.")
    chances = [round(level * CERTAIN) for level in levels]
    if any(right <= left for left, right in pairwise(chances)):
        raise InvalidInput(
            gettext("The levels of the quantiles must rise, and none may come twice.")
        )
    return chances


def through(positions: ArrayLike, levels: Sequence[float]) -> Ints:
    """Curves through rows of quantiles. Each tail goes on at half the slope of its neighbour."""
    chances = _millionths(levels)
    inner = np.rint(positions)
    if (inner[:, 1:] < inner[:, :-1]).any():
        raise InvalidInput(gettext("Each value must be at least as large as the one before it."))
    rows = np.empty((len(inner), 2 * len(chances) + 4))
    rows[:, 1::2] = [0, *chances, CERTAIN]
    rows[:, 2:-2:2] = inner
    for column, end, neighbour, mass in (
        (0, 0, 1, chances[0]),
        (-2, -1, -2, CERTAIN - chances[-1]),
    ):
        rows[:, column] = inner[:, end]
        if len(chances) > 1:
            stretch = 2 * mass / abs(chances[end] - chances[neighbour])
            rows[:, column] += np.rint((inner[:, end] - inner[:, neighbour]) * stretch)
    return rows.clip(-FAR, FAR).astype(np.int64)


def even_positions(points: int) -> Ints:
    return np.arange(points) * SPAN // (points - 1)


def from_points(cdfs: Ints) -> Ints:
    """Curves through probabilities at evenly spaced positions."""
    return _joined(even_positions(cdfs.shape[1]), cdfs)


def at_points(rows: Ints, points: int) -> Ints:
    """Each curve's probabilities at evenly spaced positions."""
    grid = even_positions(points).astype(np.float64)
    cdfs = np.empty((len(rows), points), dtype=np.int64)
    for cdf, row in zip(cdfs, rows, strict=True):
        cdf[:] = np.rint(np.interp(grid, row[0::2], row[1::2]))
    return cdfs


def quantiles(rows: Ints, levels: Sequence[float]) -> Ints:
    """Where each curve first reaches a level: -FAR if it starts above, FAR if it ends below."""
    positions, chances = rows[:, 0::2], rows[:, 1::2]
    wanted = np.rint(np.multiply(levels, CERTAIN)).astype(np.int64)
    line, corners = np.arange(len(rows))[:, None], chances.shape[1]
    # Lifting each row above the one before lets one search serve them all.
    lift = line * (CERTAIN + 1)
    reached = np.searchsorted((chances + lift).ravel(), wanted + lift) - line * corners
    left, right = (line, (reached - 1).clip(0)), (line, reached.clip(max=corners - 1))
    share = (wanted - chances[left]) / np.maximum(1, chances[right] - chances[left])
    found = np.rint(positions[left] + share * (positions[right] - positions[left]))
    beyond = [wanted < chances[:, :1], wanted > chances[:, -1:]]
    return np.select(beyond, [-FAR, FAR], found).astype(np.int64)


def losses(rows: Ints, outcome: int) -> Ints:
    """The integral over the range of (F(x) - [outcome <= x])^2, with the range as long as 1.

    Only operations that IEEE 754 rounds exactly are used, in the order that docs/receipts.md
    gives, and each piece is rounded down before the sum. So every machine agrees.

    >>> losses(np.array([[0, 0, SPAN, CERTAIN]]), SPAN // 2).tolist()  # twice 1/24
    [83333333332]
    """
    cut = min(max(outcome, 0), SPAN)
    found = np.zeros(len(rows), dtype=np.int64)
    size = _CELLS_AT_ONCE // rows.shape[1]
    for start in range(0, len(rows), size):
        some = rows[start : start + size].astype(np.float64)
        x = np.pad(some[:, 0::2], ((0, 0), (1, 1)), constant_values=(-FAR, FAR))
        p = np.pad(some[:, 1::2], ((0, 0), (1, 1)), mode="edge")
        found[start : start + size] = _area(x, p, 0, cut) + _area(x, p - CERTAIN, cut, SPAN)
    return found


def _area(x: Floats, p: Floats, start: int, end: int) -> Ints:
    """The integral of p^2 from `start` to `end`."""
    x0, p0 = x[:, :-1], p[:, :-1]
    slope = np.diff(p) / np.maximum(1, np.diff(x))
    a, b = x0.clip(start, end), x[:, 1:].clip(start, end)
    u, v = p0 + slope * (a - x0), p0 + slope * (b - x0)
    pieces = (b - a) * (u * u + u * v + v * v) / (3 * SPAN)
    total: Ints = pieces.astype(np.int64).sum(axis=1)
    return total


def stack(rows: Sequence[Sequence[int] | Ints]) -> Ints:
    lengths = {len(row) for row in rows} or {4}
    if any(length % 2 or not 4 <= length <= 2 * MOST_CORNERS for length in lengths):
        raise InvalidInput(f"A curve has from 2 to {MOST_CORNERS} corners, of two numbers each.")
    stacked = np.empty((len(rows), max(lengths) // 2, 2), dtype=np.int64)
    for length in lengths:
        which = [place for place, row in enumerate(rows) if len(row) == length]
        corners = np.array([rows[place] for place in which]).reshape(-1, length // 2, 2)
        stacked[which] = corners[:, np.arange(stacked.shape[1]).clip(max=length // 2 - 1)]
    return stacked.reshape(len(rows), max(lengths))


def unpadded(rows: Ints) -> list[list[int]]:
    is_padding = (rows[:, 4::2] == rows[:, -2:-1]) & (rows[:, 5::2] == rows[:, -1:])
    is_padding &= (rows[:, 2:-2:2] == rows[:, -2:-1]) & (rows[:, 3:-2:2] == rows[:, -1:])
    lengths = rows.shape[1] - 2 * is_padding.sum(axis=1)
    return [row[:length].tolist() for row, length in zip(rows, lengths, strict=True)]


def check(rows: Ints) -> None:
    positions, chances = rows[:, 0::2], rows[:, 1::2]
    if ((positions < -FAR) | (positions > FAR) | (chances < 0) | (chances > CERTAIN)).any():
        raise InvalidInput("A corner of the curve lies out of bounds.")
    if (rows[:, 2:] < rows[:, :-2]).any():
        raise InvalidInput("A cumulative distribution must never fall.")
