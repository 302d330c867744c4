"""A person states a numeric forecast as a few quantiles; the product stores a CDF."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.questions import CDF_POINTS, Continuous
from forecasting.units import Floats

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
GRID = np.linspace(0, 1, CDF_POINTS)


def cdf_from_quantiles(question: Continuous, values: Sequence[str]) -> Floats:
    """Straight lines between the quantiles, and exponential tails that continue their slope."""
    if len(values) != len(LEVELS) or not all(values):
        raise InvalidInput(f"Give all {len(LEVELS)} values, from low to high.")
    positions = [question.position(value) for value in values]
    if any(right < left for left, right in pairwise(positions)):
        raise InvalidInput("Each value must be at least as large as the one before it.")

    def tail(distances: Floats, gap: float) -> Floats:
        slope = (LEVELS[1] - LEVELS[0]) / max(gap, 1e-9)
        return LEVELS[0] * np.exp(-distances.clip(0) * slope / LEVELS[0])

    first, second, *_, penultimate, last = positions
    grid = GRID + 1e-12  # a quantile that lies on a grid point counts as reached there
    return np.select(
        [grid < first, grid > last],
        [tail(first - grid, second - first), 1 - tail(grid - last, last - penultimate)],
        np.interp(grid, positions, LEVELS),
    )


def quantile_position(cdf: Floats, level: float) -> float:
    """Where the CDF reaches `level`, with the range from 0 to 1; infinite outside the range."""
    return float(np.interp(level, cdf, GRID, left=-np.inf, right=np.inf))


def quantile_text(question: Continuous, cdf: Floats, level: float) -> str:
    position = quantile_position(cdf, level)
    if np.isinf(position):
        return f"below {question.low}" if position < 0 else f"above {question.high}"
    return question.value_at(position)
