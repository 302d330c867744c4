"""The speed of a panel's fit, and what a lie gains when the items are only a sample."""

from argparse import Namespace
from functools import partial

import numpy as np
from sklearn.linear_model import QuantileRegressor

from benchmarks.measuring import log_slope, print_table, seconds
from forecasting.regression.fitting import fit
from forecasting.regression.methods import Method
from forecasting.units import Floats

LABELS, FEATURES, EXPERTS = 10_000, 10, 100
_ITEMS_EACH = (1, 4, 16, 64, 256)
_TRIALS = 300


def _speeds(generator: np.random.Generator) -> None:
    x = generator.normal(size=(LABELS, FEATURES))
    y = x @ generator.normal(size=FEATURES) + generator.laplace(size=LABELS)
    owners = np.arange(LABELS) % EXPERTS
    erm, vcg = (partial(fit, Method(name), "linear", owners, x, y) for name in ("erm", "vcg"))
    theirs = QuantileRegressor(alpha=0)
    unit, other = seconds(erm, 5), seconds(partial(theirs.fit, x, y), 3)
    assert np.allclose(erm().coefficients[1:], theirs.coef_, atol=1e-3)
    times = {"`erm`": unit, "scikit-learn's QuantileRegressor": other, "`vcg`": seconds(vcg, 3)}
    print_table(
        ["10,000 labels x 10 features, 100 experts", "Seconds", "Times one fit"],
        [(name, taken, taken / unit) for name, taken in times.items()],
    )


def _gain(method: Method, each: int, generator: np.random.Generator) -> float:
    """Five experts; the liar's labels of all possible items spread evenly from 0 to 1."""
    owners, no_features = np.repeat(np.arange(5), each), np.empty((5 * each, 0))
    labels = generator.random(5 * each) + np.array([0, -0.3, -0.1, 0.1, 0.3])[owners]
    all_items = np.linspace(0, 1, 1001)

    def cost(reported: Floats) -> float:
        result = fit(method, "constant", owners, no_features, reported)
        return abs(all_items - result.coefficients[0]).mean() + result.payments[0]

    # Their true labels, moved up or down; or one number for all their items.
    lies = [labels[:each] + shift for shift in np.linspace(-0.3, 0.3, 13)]
    lies += [np.full(each, value) for value in np.linspace(0, 1, 11)]
    return cost(labels) - min(cost(np.append(lie, labels[each:])) for lie in lies)


def run(options: Namespace) -> None:
    generator = np.random.default_rng(0)
    _speeds(generator)
    rows = []
    for method in map(Method, ("project-and-fit", "vcg")):
        gains = [
            np.mean([_gain(method, each, generator) for _ in range(_TRIALS)])
            for each in _ITEMS_EACH
        ]
        slope = log_slope(_ITEMS_EACH, gains)
        rows.append((f"`{method.name}`", *(f"{gain:.5f}" for gain in gains), f"{slope:.2f}"))
    print_table(["Gain from the best lie; items each:", *map(str, _ITEMS_EACH), "Slope"], rows)
