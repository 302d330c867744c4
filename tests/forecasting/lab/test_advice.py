import pytest

from forecasting.lab.advice import QUICK, advise, is_quick, times_even


def rows_for(experts, events, seed=0):
    return {row["rule"]: row for row in advise(experts, events, seed, budget=QUICK)["rules"]}


def test_edges_rise_from_fpl_elf_to_the_top_score():
    rows = rows_for(10, 60)
    edges = [rows[name]["edge"] for name in ("fpl-elf", "elf", "knockout", "market", "top-score")]
    assert edges == sorted(edges)
    assert edges[-1] == pytest.approx(1)


def test_in_a_large_field_the_best_entrant_never_has_worse_odds_than_the_median():
    for row in rows_for(3000, 50).values():
        assert row["best"] >= row["median"] >= row["uninformed"]
        assert row["best"] >= 0.9999 / 3000


def test_another_seed_gives_nearly_the_same_advice():
    first, second = (rows_for(3000, 50, seed) for seed in (1, 2))
    for name in ("fpl-elf", "knockout", "market"):
        for figure in ("best", "median", "uninformed"):
            assert first[name][figure] == pytest.approx(second[name][figure], rel=0.35)


def test_an_ordinary_contest_is_advised_to_pay_by_bankroll(truecast):
    assert "Pay by bankroll" in truecast("advise", "--experts", 10, "--events", 20)


def test_a_contest_long_enough_for_a_proof_is_advised_to_draw():
    assert advise(3, 2000, budget=QUICK)["recommended"] == "knockout"


def test_only_ordinary_sizes_are_quick():
    sizes = [(3000, 50), (30, 149), (100_000, 1), (2, 50_000), (1000, 1000)]
    assert [is_quick(*size) for size in sizes] == [True, True, False, False, False]


def test_a_small_margin_does_not_round_twelve_to_ten():
    assert times_even(0.39, 30, margin=0.08) == "12×"


def test_a_multiple_loses_its_second_digit_when_that_is_noise():
    assert (times_even(0.073, 1000), times_even(0.073, 1000, 0.02)) == ("73×", "70×")
