"""Takes the noise out of simulated odds.

An expert's chance depends on little but their total loss. One curve through everyone's wins has
far less error than each one's own count, which in a large field is mostly 0 or 1.
"""

import math
from typing import NamedTuple

import numpy as np

from forecasting.units import Floats, Ints

_LEAST_EXPERTS = 6
_MOST_DEGREE = 3
_SIGNIFICANT = 3
"""Standard errors, for a further bend in the curve and for a misfit."""
_STEPS = 12


class _Curve(NamedTuple):
    wins: Floats
    variances: Floats
    deviance: float
    degree: int


def pool_along_losses(
    chances: Floats, errors: Floats, totals: Ints | Floats
) -> tuple[Floats, Floats]:
    """Chances that fall with `totals`, and their errors. Unchanged if no such curve fits them."""
    if len(chances) < _LEAST_EXPERTS or not errors.any():
        return chances, errors
    # Shared ties make a draw worth more than one: this many plain draws would be as exact.
    draws = (chances * (1 - chances)).sum() / (errors**2).sum()
    wins = chances * draws
    scores = (totals - totals.mean()) / (totals.std() or 1)
    degrees = range(1, min(_MOST_DEGREE + 1, len(np.unique(totals)))) or [0]
    curve = min(
        (_fit(wins, scores, degree) for degree in degrees),
        key=lambda curve: curve.deviance + _SIGNIFICANT**2 * curve.degree,
    )
    freedom = len(wins) - curve.degree - 1
    misfit = ((wins - curve.wins) ** 2 / (curve.wins + 1)).sum() / freedom - 1
    if misfit > _SIGNIFICANT * math.sqrt(2 / freedom):
        return chances, errors
    order = np.argsort(totals)
    falling = np.empty(len(wins))
    falling[order] = np.minimum.accumulate(curve.wins[order])
    return falling / falling.sum(), np.sqrt(curve.variances + max(0, misfit) * curve.wins) / draws


def _fit(wins: Floats, scores: Floats, degree: int) -> _Curve:
    """Poisson regression, by Newton's method: the log of the wins is a polynomial in the score."""
    powers = np.vander(scores, degree + 1)
    logs = np.log((wins + wins.mean()) / 2)
    for _ in range(_STEPS):
        fitted = np.exp(logs)
        covariance = np.linalg.pinv(powers.T * fitted @ powers, hermitian=True)
        target = powers @ (covariance @ (powers.T @ (fitted * logs + wins - fitted)))
        moved, logs = abs(target - logs).max(), target.clip(-50, math.log(wins.sum()))
        if moved < 1e-3:
            break
    fitted = np.exp(logs)
    # The wins add up to the draws, so the curve's height has no error.
    relative = ((powers @ covariance) * powers).sum(axis=1) - 1 / wins.sum()
    return _Curve(fitted, fitted**2 * relative.clip(0), 2 * (fitted - wins * logs).sum(), degree)
