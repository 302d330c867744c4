import numpy as np
import pytest

from forecasting.lab.simulation import Experiment
from forecasting.lab.worlds import make_world
from forecasting.rules import ALL_RULES, make_rule
from forecasting.selection import Play
from forecasting.units import WORST


@pytest.mark.parametrize(
    ("rule", "options", "method", "lie"),
    [
        ("top-score", [], "formula", (0.1, 0.3)),
        ("hedge", [], "formula", (0.001, 0.05)),
        ("wsu", [], "formula", (0.001, 0.05)),
        ("wsu", ["--before", "1,0,0"], "formula", (0, 0)),
        ("fpl-elf", [], "enumeration", (0, 0)),
        ("elf", [], "enumeration", (0, 0)),
        ("fpl-elf-eps", [], "enumeration", (0, 0)),
        ("knockout", ["--level-events", 6, "--draws", 3000], "simulation", (0, 0)),
    ],
)
def test_the_audit_finds_the_lies_that_there_are(truecast, rule, options, method, lie):
    found = truecast("audit", "--mechanism", rule, *options, "--json")
    assert found["method"] == method
    assert lie[0] <= abs(found["best_report"] - found["belief"]) <= lie[1]
    assert any(found["errors"]) == (method == "simulation")


def test_simulated_beliefs_are_calibrated_and_spread_as_the_advice_says():
    world = make_world("steady", 100_000, 2, np.random.default_rng(0))
    beliefs = 1 / (1 + np.exp(-world.log_odds[:, 0]))
    assert world.outcomes[abs(beliefs - 0.6) < 0.02].mean() == pytest.approx(0.6, abs=0.025)
    assert sorted(world.losses().mean(axis=0) / WORST) == pytest.approx([0.14, 0.24], abs=0.005)


@pytest.mark.parametrize("rule", ALL_RULES)
def test_the_same_seed_gives_the_same_simulation(truecast, rule):
    options = ["simulate", "--mechanism", rule, "--events", 12, "--runs", 10, "--json"]
    assert truecast(*options) == truecast(*options) != truecast(*options, "--seed", 1)


def test_lies_hide_belief_regret():
    report = Experiment(make_rule("elf"), "steady", 50, {"always-50": 5}).run(100)
    assert report.reported_regret.mean[-1] == pytest.approx(0, abs=1e-9)
    assert report.belief_regret.mean[-1] > 4


def test_the_best_response_lies_only_under_the_top_score():
    def response(rule):
        return Experiment(
            make_rule(rule), "steady", 10, {"honest": 19, "best-response": 1}
        ).best_response()

    assert response("top-score") > 1 == response("elf")


def test_redrawing_changes_the_leader_more_often_than_keeping():
    redrawn, kept = (
        Experiment(make_rule(it), "steady", 60, {"honest": 5}).run(200)
        for it in ("fpl-elf", "fpl-self")
    )
    assert redrawn.leader_changes.mean[-1] == pytest.approx(0.8 * 59, rel=0.05)
    assert kept.leader_changes.mean[-1] < 10


def test_the_lead_pack_is_who_could_lead_after_one_more_sad_point():
    pack = make_rule("fpl-elf").lead_pack(Play(np.array([[0, 1, 2], [0, 0, 1]])))
    assert pack.tolist() == [[True, True, False], [True, True, False]]


@pytest.mark.parametrize(
    "command", [["simulate", "--runs", 10, "--world", "adversarial"], ["audit"]]
)
def test_plots_are_written(truecast, tmp_path, command):
    truecast(*command, "--plot", tmp_path / "plot.svg")
    assert "<svg" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("advise --experts 100000 --events 50000", "at most 5,000,000"),
        ("advise --experts 1 --events 5", "at least 2 experts"),
        ("simulate --runs 100000000000", "must be from 2 to"),
        ("simulate --strategy sly", "strategy is one of"),
        ("simulate --strategy hedging=21", "take 21 experts"),
        ("simulate --epsilon 0.5", "no parameter “epsilon”"),
        ("audit --belief 1.4", "not 140%"),
        ("audit --after 0,1", "needs 3 losses"),
    ],
)
def test_the_lab_refuses_with_the_cause(truecast, command, cause):
    with pytest.raises(SystemExit, match=cause):
        truecast(*command.split())
