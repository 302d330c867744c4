import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import forecasting
from forecasting.report.skill import Answers, Uncertainty, fit_skill
from tests.forecasting.report.worlds import noisy

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "skill.json").read_text())


def fitted(losses, trials=None):
    answers = Answers.of_matrix(losses)
    fit = fit_skill(answers)
    return fit, Uncertainty(answers, fit, np.arange(len(losses)) if trials is None else trials)


@pytest.mark.parametrize("case", VECTORS["skill"])
def test_skill_matches_its_vectors(case):
    expected = np.array(case["skill"], float)
    assert forecasting.skill(case["losses"]) == pytest.approx(expected, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("share", [0.1, 0.6, 1])
def test_skill_is_the_penalised_least_squares_fit(share):
    generator = np.random.default_rng(0)
    losses = np.where(generator.random((40, 25)) < share, generator.random((40, 25)), np.nan)
    events, experts = np.nonzero(~np.isnan(losses))
    design = np.hstack([np.eye(40)[events], -np.eye(25)[experts]])
    penalty = np.hstack([np.zeros((25, 40)), 5**0.5 * np.eye(25)])
    wanted = np.append(losses[events, experts], np.zeros(25))
    exact = np.linalg.lstsq(np.vstack([design, penalty]), wanted)[0][40:]
    assert np.nan_to_num(forecasting.skill(losses)) == pytest.approx(exact, abs=1e-8)


def test_answering_easy_events_as_well_gains_nothing():
    bot = [0.30] * 100 + [0.01] * 200
    person = [0.25] * 100 + [np.nan] * 200
    skills = forecasting.skill(np.transpose([bot, person]))
    assert skills[1] > 0 > skills[0]


@pytest.mark.parametrize(
    ("experts", "trials", "members", "share"),
    [(30, 50, 1, 1), (30, 10, 1, 1), (2, 30, 1, 1), (60, 300, 1, 0.05), (30, 20, 5, 0.9)],
)
def test_the_interval_covers_the_true_skill(experts, trials, members, share):
    generator = np.random.default_rng(1)
    noises = np.linspace(0.2, 2, experts)
    log_odds = generator.normal(0, 1.5, (20_000, 1))
    truth = expit(log_odds)
    excess = ((expit(log_odds + generator.normal(0, noises, (20_000, experts))) - truth) ** 2).mean(
        0
    )
    covered = []
    widths = []
    errors = []
    for _ in range(max(60, 600 // experts)):
        said, happened = noisy(generator, trials, noises)
        losses = ((said - happened[:, None]) ** 2).repeat(members, axis=0)
        losses[generator.random(losses.shape) > share] = np.nan
        lows, highs = fitted(losses, np.arange(trials).repeat(members))[1].intervals().T
        true = excess.mean() - excess
        has_one = ~np.isnan(lows)
        covered += [*((lows <= true) & (true <= highs))[has_one]]
        widths += [*(highs - lows)[has_one]]
        errors += [*((lows + highs) / 2 - true)[has_one]]
    assert np.mean(covered) >= 0.94
    assert np.mean(widths) < 5.5 * np.std(errors)


def test_stretches_of_four_keep_the_interval_wide_where_luck_carries_over():
    generator, weeks = np.random.default_rng(4), np.arange(52)
    mixing = np.linalg.cholesky(0.8 ** np.abs(weeks[:, None] - weeks))
    covered = {1: [], 4: []}
    for _ in range(60):
        signal, chance, errors = np.split(mixing @ generator.normal(size=(52, 12)), [1, 2], axis=1)
        losses = (expit(1.7 * signal + errors) - (signal + chance > 0)) ** 2
        for size, found in covered.items():
            lows, highs = fitted(losses, weeks // size)[1].intervals().T
            found += [*((lows <= 0) & (highs >= 0))]
    assert np.mean(covered[1]) < 0.82
    assert np.mean(covered[4]) > 0.89


def test_four_trials_give_no_interval():
    losses = np.random.default_rng(0).random((8, 3))
    assert np.isnan(fitted(losses, np.arange(4).repeat(2))[1].intervals()).all()


def contenders(generator, events, noises):
    said, happened = noisy(generator, events, noises)
    fit, uncertainty = fitted((said - happened[:, None]) ** 2)
    return uncertainty.may_be_best(fit.skills.argmax())


@pytest.mark.parametrize("experts", [2, 10, 500])
def test_equal_experts_are_seldom_told_from_their_lucky_leader(experts):
    generator = np.random.default_rng(2)
    assert np.mean([contenders(generator, 40, np.ones(experts)) for _ in range(40)]) >= 0.95


def test_the_truly_best_stays_a_contender_and_the_worst_does_not():
    generator = np.random.default_rng(3)
    noises = np.linspace(0.2, 3, 50)
    shares = np.mean([contenders(generator, 100, noises) for _ in range(60)], axis=0)
    assert shares[0] >= 0.95
    assert shares[-1] <= 0.1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: forecasting.skill([0.1]), "one row per event"),
        (lambda: forecasting.skill([[1.1]]), "between 0 and 1"),
        (lambda: forecasting.calibration([[80]], [True]), "between 0 and 1"),
        (lambda: forecasting.compare_losses([0.1], [0.1, 0.2]), "one loss"),
        (lambda: forecasting.compare_losses([0.1], [-1]), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(forecasting.InvalidInput, match=cause):
        call()
