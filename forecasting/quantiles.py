"""A person states a numeric forecast as a few quantiles; the product stores a CDF."""

from collections.abc import Sequence

import numpy as np

from forecasting.questions import CDF_POINTS, Continuous
from forecasting.units import Floats

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
GRID = np.linspace(0, 1, CDF_POINTS)


def cdf_from_quantiles(question: Continuous, values: Sequence[str]) -> Floats:
    cdf: Floats = question.probabilities(question.from_quantiles(values)[None])[0]
    return cdf


def quantile_position(cdf: Floats, level: float) -> float:
    """Where the CDF reaches `level`, with the range from 0 to 1; infinite outside the range."""
    return float(np.interp(level, cdf, GRID, left=-np.inf, right=np.inf))


def quantile_text(question: Continuous, cdf: Floats, level: float) -> str:
    position = quantile_position(cdf, level)
    if np.isinf(position):
        return f"below {question.low}" if position < 0 else f"above {question.high}"
    return question.value_at(position)
