"""The linear algebra of collinear features, whatever their units."""

import numpy as np

from forecasting.units import Floats

_RANK_TOLERANCE = 1e-12


def _decomposed(design: Floats) -> tuple[Floats, Floats, Floats]:
    """An orthonormal basis of the columns, its map to coefficients, and the null space."""
    rows, columns = design.shape
    scales = abs(design).max(axis=0, initial=0)
    scales[scales == 0] = 1
    scaled = np.vstack([design / scales, np.zeros((max(0, columns - rows), columns))])
    left, values, right = np.linalg.svd(scaled, full_matrices=False)
    rank = int((values > _RANK_TOLERANCE * values[0]).sum())
    directions = right.T / scales[:, None]
    null_space = np.linalg.qr(directions[:, rank:])[0]
    return left[:rows, :rank], directions[:, :rank] / values[:rank], null_space


def column_basis(design: Floats) -> Floats:
    return _decomposed(design)[0]


def smallest_solution(design: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The least-squares coefficients of smallest norm, and the directions that change no fit."""
    basis, to_coefficients, null_space = _decomposed(design)
    solution = to_coefficients @ (basis.T @ targets)
    return solution - null_space @ (null_space.T @ solution), null_space
