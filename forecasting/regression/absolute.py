"""Least absolute loss with several coefficients, and the smallest-norm tie-break."""

import highspy
import numpy as np

from forecasting.errors import InvalidInput
from forecasting.language import gettext_noop
from forecasting.regression.subspaces import column_basis, smallest_solution
from forecasting.units import Floats, Ints

_TOLERANCE = 1e-9
_WIDEST_COST = 1e6
_MOST_REFINEMENTS = 30
_AT_BOUND = 1 - 1e-7
_NEAR_ROWS_EACH = 20
"""For each coefficient."""
_UNSOLVED = gettext_noop(
    "The solver could not fit these numbers. Rescale the features or the labels."
)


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


class _Dual:
    """Maximise y.d, with X'd at a target and each d within its row's bound."""

    def __init__(self, basis: Floats, bounds: Floats, finest: float) -> None:
        self._basis, self._bounds, self._finest = basis, bounds, finest
        self.solver, nothing = _solver(), np.zeros(basis.shape[1])
        self.solver.addVars(len(basis), -bounds, bounds)
        _add_rows(self.solver, basis.T, nothing, nothing)
        self._costs = np.zeros(len(basis))

    def step(self, residuals: Floats) -> Floats:
        """The move, along the basis, that minimises the loss.

        A solver's tolerance is absolute, so one huge label could hide all the others. Only its
        sign matters: clip it, solve, and go on from there until nothing was hidden.
        """
        total, left = np.zeros(self._basis.shape[1]), residuals
        for _ in range(_MOST_REFINEMENTS):
            scale = max(_typical(left), self._finest)
            costs = (left / scale).clip(-_WIDEST_COST, _WIDEST_COST)
            if not np.array_equal(costs, self._costs):
                self.solver.changeColsCost(len(costs), np.arange(len(costs)), -costs)
                self._costs = costs
            step = -np.array(_solve(self.solver).row_dual)
            total += scale * step
            left = residuals - self._basis @ total
            crossed_a_clip = (abs(self._basis @ step) > _WIDEST_COST / 2).any()
            if not crossed_a_clip and max(_typical(left), self._finest) > scale / 100:
                return total
        raise InvalidInput(_UNSOLVED)

    def step_without(self, rows: Ints, residuals: Floats, target: Floats) -> Floats:
        """The solver starts from its last basis, so this takes few pivots."""
        bounds, nothing = self._bounds[rows], np.zeros(len(rows))
        self.solver.changeRowsBounds(len(target), np.arange(len(target)), target, target)  # type: ignore[attr-defined]
        self.solver.changeColsBounds(len(rows), rows, nothing, nothing)
        try:
            return self.step(residuals)
        finally:
            self.solver.changeColsBounds(len(rows), rows, -bounds, bounds)


class LeastAbsolute:
    def __init__(self, design: Floats, labels: Floats, weights: Floats) -> None:
        bounds, basis = weights / weights.max(), column_basis(design) * np.sqrt(len(labels))
        self._finest = 1e-6 * (_typical(labels[labels != 0]) if labels.any() else 1)
        dual = _Dual(basis, bounds, self._finest)
        dual.step(labels)
        pulls = np.array(dual.solver.getSolution().col_value) / bounds
        self.coefficients = _smallest_minimiser(design, labels, pulls)
        residuals = labels - design @ self.coefficients
        # From here on, rows go from the nearest to the fit to the farthest.
        order = np.lexsort((abs(residuals), abs(pulls) >= _AT_BOUND))
        self._places = np.argsort(order)
        self._basis, self._bounds, self._weights = basis[order], bounds[order], weights[order]
        self._residuals, self._sides = residuals[order], np.sign(pulls[order])
        self._nearest: dict[int, tuple[_Dual, Floats]] = {}

    def gain_without(self, rows: Ints) -> float:
        """One expert moves the fit a little, so only the rows near it can change sides.

        Solve for those alone. If a row farther off changes sides after all, take more of them.
        """
        places, count = self._places[rows], _NEAR_ROWS_EACH * self._basis.shape[1]
        while (moved := self._moved_without(places, count)) is None:
            count *= 4
        near = self._residuals.clip(-abs(moved), abs(moved))
        return float(self._weights @ (abs(near) - abs(near - moved)))

    def _pull(self, rows: Ints | slice) -> Floats:
        return (self._sides[rows] * self._bounds[rows]) @ self._basis[rows]

    def _moved_without(self, rows: Ints, count: int) -> Floats | None:
        near, far = slice(count), slice(count, None)
        if count not in self._nearest:
            dual = _Dual(self._basis[near], self._bounds[near], self._finest)
            self._nearest[count] = dual, self._pull(far)
        dual, far_pull = self._nearest[count]
        target = self._pull(rows[rows >= count]) - far_pull
        try:
            step = dual.step_without(rows[rows < count], self._residuals[near], target)
        except InvalidInput:
            if count >= len(self._basis):
                raise
            return None
        moved = self._basis @ step
        moved[rows] = 0
        room = self._sides[far] * (self._residuals[far] - moved[far])
        return None if (room < -self._finest * 1e-6).any() else moved


def _smallest_minimiser(design: Floats, labels: Floats, pulls: Floats) -> Floats:
    """Every minimiser fits the rows whose d is inside its bound, and keeps the others' signs."""
    exact = abs(pulls) < _AT_BOUND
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
