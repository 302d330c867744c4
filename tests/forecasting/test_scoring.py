import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.crowd import median_forecast, weighted_forecast
from forecasting.errors import InvalidInput
from forecasting.lotteries import Lotteries, Result, Scheduled
from forecasting.prizes import apportion
from forecasting.quantiles import GRID, cdf_from_quantiles, quantile_position
from forecasting.questions import Binary, Date, MultipleChoice, Numeric
from forecasting.scoring import Submissions, Window, score
from forecasting.units import WORST

CHOICE = MultipleChoice(("a", "b", "c"))


def loss(question, forecast, outcome):
    return question.losses(question.forecasts([forecast]), outcome)[0] / WORST


def test_losses_follow_their_formulas():
    assert loss(Binary(), [0.2], "yes") == 0.64
    assert loss(CHOICE, [0.5, 0.3, 0.2], "b") == pytest.approx((0.25 + 0.49 + 0.04) / 2)
    assert loss(Numeric("0", "100"), GRID, "25") == pytest.approx(
        ((GRID - (GRID >= 0.25)) ** 2).mean()
    )
    assert CHOICE.uninformed_loss("a") / WORST == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("question", "outcome", "index"),
    [
        (Numeric("0", "100"), "130", 201),
        (Numeric("0", "100"), "-5", 0),
        (Numeric("0", "0.3"), "0.03", 20),
        (Numeric("1", "100", log=True), "10", 100),
        (Date("2027-01-01", "2027-07-20"), "2027-01-11", 10),
    ],
)
def test_an_outcome_falls_exactly_on_its_grid_point(question, outcome, index):
    assert question.outcome_index(outcome) == index


@given(st.lists(st.floats(0.01, 1), min_size=6, max_size=6))
def test_the_choice_loss_is_proper(weights):
    belief, report = (np.array(each) / sum(each) for each in (weights[:3], weights[3:]))
    honest, lying = (
        belief @ [loss(CHOICE, it, outcome) for outcome in "abc"] for it in (belief, report)
    )
    assert honest <= lying + 1e-9


@pytest.mark.parametrize(
    ("question", "forecast", "cause"),
    [
        (Binary(), [np.nan], "between 0% and 100%"),
        (Binary(), [1.4], "not 140%"),
        (CHOICE, [0.5, 0.3, 0.1], "add up to 90%"),
        (Numeric("0", "1"), GRID[::-1], "never fall"),
    ],
)
def test_bad_numbers_are_refused(question, forecast, cause):
    with pytest.raises(InvalidInput, match=cause):
        question.forecasts([forecast])


def test_rounded_thirds_are_accepted_and_sum_to_one():
    assert CHOICE.forecasts([[0.3333] * 3]).sum() == 10**6


def test_the_crowd_sums_to_one():
    forecasts = CHOICE.forecasts(0.1 + 0.7 * np.eye(3))
    assert median_forecast(CHOICE, forecasts) == pytest.approx([1 / 3] * 3)
    assert weighted_forecast(forecasts, np.array([0, 100, 100])) == pytest.approx([0.8, 0.1, 0.1])


def test_average_scoring_is_uninformed_before_a_forecast_and_zero_after_the_news():
    given = Submissions.sorted(
        np.array([1, 1]), np.array([20, 70]), Binary().forecasts([[0.3], [0.99]])
    )
    scores = score(Binary(), given, "yes", "average", Window(0, 100, 100, known=60))
    assert scores.losses[0] / WORST == pytest.approx(0.2 * 0.25 + 0.4 * 0.49)
    assert scores.uninformed / WORST == pytest.approx(0.6 * 0.25)
    assert score(Binary(), given, "yes", "final", Window(0, 100, 100, known=60)) is None


def test_a_group_is_one_lottery_that_waits_for_its_last_due_date():
    events = [Scheduled(1, "g", 0, 5, 10), Scheduled(2, "g", 0, 5, 20)]
    results = [Result(1, 6, True, np.array([400, 800])), Result(2, 7, True, None)]
    lotteries = Lotteries(events, results, entries=2)
    assert not lotteries.counting_at(19, due_only=True).size
    assert lotteries.losses[lotteries.counting_at(20, due_only=True)].tolist() == [[200, 400, 200]]


@given(st.lists(st.integers(5, 95), min_size=5, max_size=5, unique=True).map(sorted))
def test_a_curve_passes_through_its_quantiles(values):
    question = Numeric("0", "100")
    cdf = cdf_from_quantiles(question, [str(value) for value in values])
    assert question.forecasts([cdf]).shape == (1, 201)
    assert quantile_position(cdf, 0.5) == pytest.approx(values[2] / 100, abs=1e-6)


@given(st.integers(0, 10**14), st.lists(st.integers(0, 10**20), min_size=1).filter(any))
def test_shares_add_up_to_the_purse(purse, weights):
    shares = apportion(purse, weights)
    assert sum(shares) == purse
    assert all(
        abs(share * sum(weights) - purse * weight) < sum(weights)
        for share, weight in zip(shares, weights, strict=True)
    )
