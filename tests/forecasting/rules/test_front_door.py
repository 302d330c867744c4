import inspect
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest

import forecasting

FUNCTIONS = [getattr(forecasting, name) for name in forecasting.__all__ if name.islower()]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_public_function_explains_its_parameters_and_has_an_example(function):
    assert ">>> " in function.__doc__
    for name in inspect.signature(function).parameters:
        assert f" {name}: " in function.__doc__


def test_importing_one_module_loads_no_other():
    code = "import sys, forecasting.errors; print(*(m for m in sys.modules if 'forecasting' in m))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["forecasting", "forecasting.errors"]


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(forecasting, "Simulation")


def test_a_least_prize_is_paid_in_lots():
    paid = forecasting.split_purse([[0.04, 0.36, 0.3]], 100, least_prize=50, seed=0)
    assert sorted(paid) == [0, Decimal(50), Decimal(50)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: forecasting.binary_losses([[80]], [True]), "between 0 and 1"),
        (lambda: forecasting.binary_losses([[0.8]], ["yes"]), "True or False"),
        (lambda: forecasting.binary_losses([[0.8]], [np.nan]), "True or False"),
        (lambda: forecasting.binary_losses([0.8, 0.4], [True]), "a row of probabilities"),
        (lambda: forecasting.final_bankrolls([[0.1]], stake=1), "at most 0.9, not 1"),
        (lambda: forecasting.final_odds([[0.1]], "knockout", stake=0.5), "no parameter “stake”"),
        (lambda: forecasting.final_odds([[0.1]], steak=0.5), "parameter “steak”"),
        (lambda: forecasting.split_purse([[0.1]], 10, least_prize=20), "above the whole purse"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(forecasting.InvalidInput, match=cause):
        call()
