"""Least squares."""

import numpy as np

from forecasting.regression.subspaces import column_basis, smallest_solution
from forecasting.units import Floats, Ints


class LeastSquares:
    def __init__(self, design: Floats, labels: Floats, weights: Floats) -> None:
        roots = np.sqrt(weights)
        weighted = design * roots[:, None]
        self.coefficients = smallest_solution(weighted, labels * roots)[0]
        self._basis = column_basis(weighted)
        self._residuals = (labels - design @ self.coefficients) * roots

    def gain_without(self, rows: Ints) -> float:
        """How far the other rows' risk would fall if the fit ignored these."""
        own = self._basis[rows]
        gradient = own.T @ self._residuals[rows]
        curvatures, directions = np.linalg.eigh(np.eye(own.shape[1]) - own.T @ own)
        seen = curvatures > 1e-10
        return float(((gradient @ directions[:, seen]) ** 2 / curvatures[seen]).sum())
