"""Least absolute loss with several coefficients, and the smallest-norm tie-break."""

import highspy
import numpy as np

from forecasting.errors import InvalidInput
from forecasting.regression.subspaces import column_basis, smallest_solution
from forecasting.units import Floats, Ints

_TOLERANCE = 1e-9
_WIDEST_COST = 1e6
_MOST_REFINEMENTS = 30
_UNSOLVED = "The solver could not fit these numbers. Rescale the features or the labels."


def _solver() -> highspy.Highs:
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
    return solver


def _solve(solver: highspy.Highs) -> highspy.HighsSolution:
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise InvalidInput(_UNSOLVED)
    return solver.getSolution()


def _add_rows(solver: highspy.Highs, matrix: Floats, lower: Floats, upper: Floats) -> None:
    rows, columns = matrix.shape
    starts, indexes = np.arange(rows) * columns, np.tile(np.arange(columns), rows)
    solver.addRows(rows, lower, upper, matrix.size, starts, indexes, matrix.ravel())


def _typical(values: Floats) -> float:
    return float(np.quantile(abs(values), 0.5, method="lower"))


class LeastAbsolute:
    """Solves the dual: maximise y.d, with X'd = 0 and each d within its row's weight."""

    def __init__(self, design: Floats, labels: Floats, weights: Floats) -> None:
        self._weights, self._bounds = weights, weights / weights.max()
        self._basis = column_basis(design) * np.sqrt(len(labels))
        self._finest = 1e-6 * (_typical(labels[labels != 0]) if labels.any() else 1)
        self._solver, nothing = _solver(), np.zeros(self._basis.shape[1])
        self._solver.addVars(len(labels), -self._bounds, self._bounds)
        _add_rows(self._solver, self._basis.T, nothing, nothing)
        self._scale, self._costs = 0.0, np.zeros(len(labels))
        self._refined(labels)
        pulls = np.array(self._solver.getSolution().col_value) / self._bounds
        self.coefficients = _smallest_minimiser(design, labels, pulls)
        self._residuals = labels - design @ self.coefficients

    def _refined(self, residuals: Floats) -> Floats:
        """The change to the fitted values that minimises the loss.

        A solver's tolerance is absolute, so one huge label could hide all the others. Only its
        sign matters: clip it, solve, and go on from there until nothing was hidden.
        """
        moved = np.zeros(len(residuals))
        for _ in range(_MOST_REFINEMENTS):
            left = residuals - moved
            scale = max(_typical(left), self._finest)
            costs = (left / scale).clip(-_WIDEST_COST, _WIDEST_COST)
            if not np.array_equal(costs, self._costs):
                self._solver.changeColsCost(len(costs), np.arange(len(costs)), -costs)
                self._costs = costs
            step = -self._basis @ np.array(_solve(self._solver).row_dual)
            moved += scale * step
            crossed_a_clip = (abs(step) > _WIDEST_COST / 2).any()
            if not crossed_a_clip and max(_typical(residuals - moved), self._finest) > scale / 100:
                return moved
        raise InvalidInput(_UNSOLVED)

    def gain_without(self, rows: Ints) -> float:
        """The solver starts from its last basis, so this takes a few pivots."""
        bounds, nothing = self._bounds[rows], np.zeros(len(rows))
        self._solver.changeColsBounds(len(rows), rows, nothing, nothing)
        moved = self._refined(self._residuals)
        self._solver.changeColsBounds(len(rows), rows, -bounds, bounds)
        moved[rows] = 0
        near = self._residuals.clip(-abs(moved), abs(moved))
        return float(self._weights @ (abs(near) - abs(near - moved)))


def _smallest_minimiser(design: Floats, labels: Floats, pulls: Floats) -> Floats:
    """Every minimiser fits the rows whose d is inside its bound, and keeps the others' signs."""
    exact = abs(pulls) < 1 - 1e-7
    start, free = smallest_solution(design[exact], labels[exact])
    signs, rest = np.sign(pulls[~exact]), design[~exact]
    slopes = signs[:, None] * (rest @ free)
    lengths = np.linalg.norm(slopes, axis=1)
    binding = lengths > 1e-11 * np.linalg.norm(abs(rest) @ abs(free), axis=1) + 1e-13
    room = (signs * (labels[~exact] - rest @ start))[binding] / lengths[binding]
    return start + free @ _nearest_point(slopes[binding] / lengths[binding, None], room)


def _nearest_point(normals: Floats, room: Floats) -> Floats:
    """The shortest u with normals @ u <= room. Constraints are added as they are broken."""
    size = normals.shape[1]
    point, scale = np.zeros(size), -room.min(initial=0)
    if scale < 1e-12:
        return point
    solver, unbounded, diagonal = _solver(), np.full(size, np.inf), np.arange(size)
    solver.addVars(size, -unbounded, unbounded)
    solver.passHessian(
        size, size, highspy.HessianFormat.kTriangular.value, diagonal, diagonal, np.ones(size)
    )
    excess, added = -room / scale, np.zeros(len(room), dtype=np.bool_)
    while (broken := np.where(added, 0, excess)).max() > _TOLERANCE:
        worst = broken.argmax(axis=0, keepdims=True)
        added[worst] = True
        _add_rows(solver, normals[worst], -unbounded[:1], room[worst] / scale)
        point = np.array(_solve(solver).col_value)
        excess = normals @ point - room / scale
    return point * scale
