"""One function for all of a panel's experts."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from forecasting import limits
from forecasting.batches import Progress, no_progress
from forecasting.errors import InvalidInput
from forecasting.language import gettext
from forecasting.regression.median import WeightedMedian
from forecasting.regression.methods import Loss, Method, Model, coefficient_names
from forecasting.regression.squared import LeastSquares
from forecasting.units import Floats, Ints

_ROUNDING = 1e-13


class Minimiser(Protocol):
    coefficients: Floats
    """Of all that minimise the weighted loss, those with the smallest norm."""

    def gain_without(self, rows: Ints) -> float:
        """How far the other rows' loss would fall if the fit ignored these."""


@dataclass(frozen=True)
class Fit:
    coefficients: Floats
    """The intercept comes first, in a model that has one."""
    risks: Floats
    payments: Floats
    """These two follow the experts in sorted order."""


def design_matrix(model: Model, features: Floats) -> Floats:
    coefficient_names(model, [""] * features.shape[1])
    ones = np.ones((len(features), 1))
    return {"constant": ones, "proportional": features, "linear": np.hstack([ones, features])}[
        model
    ]


def check_numbers(values: Floats) -> None:
    sizes = abs(values[values != 0])
    if not ((sizes >= 1 / limits.PANEL_MAGNITUDE) & (sizes <= limits.PANEL_MAGNITUDE)).all():
        raise InvalidInput(
            gettext("A label or feature is 0, or a number from 1e-15 to 1e15 in size.")
        )


def check_panel_size(method: Method, experts: int, labels: int, features: int) -> None:
    if not 1 <= labels <= limits.PANEL_LABELS:
        raise InvalidInput(
            f"A panel holds from 1 to {limits.PANEL_LABELS:,} labels, not {labels:,}."
        )
    if features > limits.PANEL_FEATURES:
        raise InvalidInput(f"A panel has at most {limits.PANEL_FEATURES} features, not {features}.")
    if method.name == "vcg" and experts * labels > limits.VCG_CELLS:
        raise InvalidInput(f"With payments, experts times labels is at most {limits.VCG_CELLS:,}.")


def _minimiser(loss: Loss, design: Floats, labels: Floats, weights: Floats) -> Minimiser:
    if loss == "squared":
        return LeastSquares(design, labels, weights)
    if design.shape[1] == 1:
        return WeightedMedian(design, labels, weights)
    from forecasting.regression.absolute import LeastAbsolute  # loads the solver

    return LeastAbsolute(design, labels, weights)


def fit(
    method: Method,
    model: Model,
    experts: ArrayLike,
    features: ArrayLike,
    labels: ArrayLike,
    progress: Progress = no_progress,
) -> Fit:
    """Takes a row for each label. Every expert weighs the same, however many items they have.

    >>> fit(Method("vcg"), "constant", ["a", "b"], [[], []], [-2, 5])
    Fit(coefficients=array([0.]), risks=array([2., 5.]), payments=array([5., 2.]))
    """
    method.check_suits(model)
    _, owners, counts = np.unique(experts, return_inverse=True, return_counts=True)
    x, y = np.asarray(features, dtype=np.float64), np.asarray(labels, dtype=np.float64)
    if x.ndim != 2 or not (len(x),) == y.shape == owners.shape:
        raise InvalidInput("Give an expert and a row of features for each label.")
    check_panel_size(method, len(counts), len(y), x.shape[1])
    check_numbers(np.append(x, y))
    design = design_matrix(model, x)
    # One order of rows, so that shuffling them changes not even the last digit.
    order = np.lexsort((y, *design.T, owners))
    design, y, weights = design[order], y[order], 1 / np.repeat(counts, counts)
    starts = counts.cumsum() - counts
    rows_of = np.split(np.arange(len(y)), starts[1:])
    targets = y
    if method.name == "project-and-fit":
        own = [WeightedMedian(design[rows], y[rows], weights[rows]) for rows in rows_of]
        targets = design[:, 0] * np.repeat([each.coefficients[0] for each in own], counts)
    minimiser = _minimiser(method.loss, design, targets, weights)
    payments = np.zeros(len(counts))
    for expert, rows in enumerate(rows_of if method.name == "vcg" else ()):
        progress(expert, len(counts))
        payments[expert] = max(0.0, minimiser.gain_without(rows))
    # A figure that is only the rounding of the fit's own terms is 0. No label sets that scale.
    coefficients, power = minimiser.coefficients, 2 if method.loss == "squared" else 1
    terms = abs(design * coefficients)
    rounding = _ROUNDING * terms.sum(axis=1)
    errors = abs(y - design @ coefficients)
    errors[errors <= rounding] = 0
    payments[payments <= len(counts) * np.median(rounding) ** power] = 0
    coefficients = np.where((terms < rounding[:, None]).all(axis=0), 0, coefficients) + 0.0
    return Fit(coefficients, np.add.reduceat(errors**power, starts) / counts, payments)
