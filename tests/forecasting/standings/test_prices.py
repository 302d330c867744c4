import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.crowd import median_of, spread
from forecasting.curves import SPAN
from forecasting.prices import in_whole_percents, past_prices, price_of, thinned, weights_of
from forecasting.questions import Binary, Date, Discrete, MultipleChoice, Numeric
from forecasting.scoring import Submissions
from forecasting.units import CERTAIN

CHOICE = MultipleChoice(("a", "b", "c"))
WIDE = Numeric("0", "100000")
QUESTIONS = [Binary(), CHOICE, WIDE, Numeric("1", "1000", True), Discrete("0", "9")]


def random_forecasts(question, count, generator):
    chances = generator.dirichlet(np.full(question.width + 1, 0.3), count)
    if isinstance(question, MultipleChoice):
        return question.forecasts(generator.dirichlet(np.full(question.width, 0.3), count))
    return question.forecasts(chances.cumsum(axis=1)[:, :-1].clip(0, 1))


def curves(question, *typed):
    return question.stack([question.from_quantiles(each.split()) for each in typed])


def best_guess(question, forecast):
    return question.value_at(question.quantiles(forecast[None], [0.5])[0, 0] / SPAN)


def test_a_forecast_of_certainty_counts_as_99_percent():
    forecasts = Binary().forecasts([[1.0], [0.01]])
    assert price_of(Binary(), forecasts, np.ones(2)).tolist() == [500_000]


def test_two_options_are_priced_as_yes_and_no_are():
    pair, bankrolls = MultipleChoice(("yes", "no")), np.array([3.0, 1.0])
    price = price_of(pair, pair.forecasts([[1, 0], [0.3, 0.7]]), bankrolls)
    assert price[0] == price_of(Binary(), Binary().forecasts([[1], [0.3]]), bankrolls)[0]


def test_the_price_of_a_number_goes_with_the_weight_of_the_bankrolls():
    forecasts = curves(WIDE, "1 2 3 4 5", "11 12 13 14 15", "21 22 23 24 25")
    prices = (price_of(WIDE, forecasts, np.array(it)) for it in ([1, 1, 1], [1, 1, 3], [1, 1, 2]))
    assert [best_guess(WIDE, price) for price in prices] == ["13", "23", "18"]


def test_a_crowd_that_agrees_on_130_says_130():
    forecasts = curves(WIDE, "90 120 130 150 400", "10 100 130 170 900", "99 125 130 135 140")
    price = price_of(WIDE, forecasts, np.array([1.0, 2.0, 2.5]))
    pooled = median_of(WIDE, forecasts), price, in_whole_percents(WIDE, price)
    assert [best_guess(WIDE, each) for each in pooled] == ["130"] * 3


def test_a_live_number_drops_the_digits_that_would_name_an_expert():
    [forecast] = curves(WIDE, "900 1100 1234.5678 1400 2000")
    assert best_guess(WIDE, in_whole_percents(WIDE, forecast)) == "1230"


def test_the_spread_of_a_number_covers_the_part_of_its_range_in_use():
    counts, _ = spread(WIDE, curves(WIDE, "1 2 100 400 500", "1 2 110 400 500", "1 2 180 400 500"))
    assert counts.tolist() == [[0, 1, 1, 0, 0, 0, 0, 0, 0, 1]]


def test_a_live_date_keeps_its_day():
    year = Date("2027-01-01", "2027-12-31")
    [forecast] = curves(year, "2027-03-01 2027-04-20 2027-05-03 2027-05-30 2027-08-01")
    assert best_guess(year, in_whole_percents(year, forecast)) == "2027-05-03"


def test_the_median_of_options_that_nobody_agrees_on_sums_to_one():
    assert median_of(CHOICE, CHOICE.forecasts(np.eye(3))).sum() == CERTAIN


def test_a_bankroll_too_small_for_a_double_still_has_a_weight():
    weights = weights_of(np.array([0.0, np.nan]))
    assert price_of(Binary(), Binary().forecasts([[0.3], [0.9]]), weights).tolist() == [300_000]


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_pooled_forecast_is_one_that_an_expert_could_give(question):
    generator = np.random.default_rng(1)
    for count in (1, 2, 7):
        forecasts = random_forecasts(question, count, generator)
        price = price_of(question, forecasts, generator.random(count))
        for pooled in (price, median_of(question, forecasts), in_whole_percents(question, price)):
            question.check(pooled[None])
        assert (spread(question, forecasts)[0].sum(axis=1) == count).all()


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_past_price_is_that_of_the_forecasts_standing_then(question):
    generator = np.random.default_rng(2)
    entries, times = generator.integers(1, 6, 80), generator.integers(0, 200, 80)
    given = Submissions.sorted(entries, times, random_forecasts(question, 80, generator))
    bankrolls = generator.random(6)
    for time, price in zip(*past_prices(question, given, bankrolls), strict=True):
        standing = given.where(given.times <= time).latest()
        expected = price_of(question, standing.values, bankrolls[standing.entries])
        assert abs(price - expected).max() <= 1


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=200))
def test_thinning_as_times_come_keeps_what_thinning_once_would(gaps):
    times, kept = np.cumsum(gaps), np.empty(0, dtype=np.int64)
    for time in times:
        kept = np.append(kept, time)
        kept = kept[thinned(kept, 8)]
    assert kept.tolist() == times[thinned(times, 8)].tolist()
    assert len(kept) <= 9


@pytest.mark.parametrize(
    "question",
    [
        Numeric("-1e-30", "1e-30"),
        Numeric("-1e30", "1e30"),
        Numeric("1e-30", "1e30", True),
        Numeric("0", "1e-20", True),
        Numeric("1000000000000000000", "1000000000000000001"),
        Date("0001-01-01", "9999-12-31"),
        Date("2027-01-01", "2027-01-02"),
    ],
)
def test_a_live_price_can_be_rounded_on_any_range(question):
    generator = np.random.default_rng(3)
    extremes = [np.zeros(201), np.ones(201), np.full(201, 0.5), np.arange(201) > 99]
    for forecast in (*question.forecasts(extremes), *random_forecasts(question, 3, generator)):
        price = price_of(question, forecast[None], np.ones(1))
        question.check(in_whole_percents(question, price)[None])
