"""Least absolute loss with one coefficient: a weighted median."""

import numpy as np

from forecasting.units import Floats, Ints

_TIE = 1e-12


class WeightedMedian:
    """The sum of w |a x - y| is the sum of w |x| |a - y/x|."""

    def __init__(self, design: Floats, labels: Floats, weights: Floats) -> None:
        x = design[:, 0]
        ratios = np.divide(labels, x, out=np.zeros(len(x)), where=x != 0)
        order = np.argsort(ratios, kind="stable")
        self._places = np.argsort(order)
        self._ratios, self._weights = ratios[order], (weights * abs(x))[order]
        self.coefficients = np.array([self._nearest_zero(self._weights)])

    def _nearest_zero(self, weights: Floats) -> float:
        """Where the weight splits evenly, every value between two ratios is a minimiser."""
        below = weights.cumsum()
        if not below[-1]:
            return 0.0
        low, high = self._ratios[
            np.searchsorted(below, below[-1] * (0.5 + np.array([-_TIE, _TIE])))
        ]
        return float(min(max(0.0, low), high))

    def gain_without(self, rows: Ints) -> float:
        others = self._weights.copy()
        others[self._places[rows]] = 0
        now, best = self.coefficients[0], self._nearest_zero(others)
        # Clipping leaves the difference as it is, and keeps a huge label from drowning it.
        ratios = self._ratios.clip(min(now, best), max(now, best))
        return float(others @ (abs(ratios - now) - abs(ratios - best)))
