"""`odds`, `replay` and `audit` on a contest's files."""

import pytest


def test_odds_default_to_the_market_and_are_exact(truecast, contest_files):
    found = truecast("odds", *contest_files, "--json")
    assert (found["mechanism"], found["stake"], found["odds_se"]["Bo"]) == ("market", 0.9, 0)
    assert found["bankroll"]["Zoë"] == pytest.approx(2000 * found["odds"]["Zoë"])


def test_a_lower_stake_gives_more_even_odds(truecast, contest_files):
    low, high = (truecast("odds", *contest_files, "--stake", it, "--json") for it in (0.1, 0.9))
    assert 0.5 < low["odds"]["Zoë"] < high["odds"]["Zoë"]


def test_odds_with_a_least_prize_give_each_chance_of_being_paid(truecast, contest_files):
    found = truecast("odds", *contest_files, "--prize", 100, "--least-prize", 50, "--json")
    assert found["expected_prize"]["Bo"] == pytest.approx(100 * found["odds"]["Bo"])
    assert found["chance_of_a_prize"] == {"Zoë": 1, "Bo": pytest.approx(2 * found["odds"]["Bo"])}


def test_the_table_of_odds_shows_bankrolls(truecast, contest_files):
    assert "Bankroll" in truecast("odds", *contest_files)


def test_an_audit_of_files_measures_their_yes_or_no_forecasts(truecast, contest_files):
    found = truecast("audit", *contest_files, "--mechanism", "market", "--json")
    assert found["sampled"] == 4
    assert 0 < found["mean_lie"] < found["largest_lie"] < 0.05
    assert 0 < found["largest_gain"] < 0.001


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("odds --stake 1", "above 0 and at most 0.9, not 1"),
        ("odds --stake nan", "above 0 and at most 0.9"),
        ("odds --mechanism knockout --stake 0.5", "no parameter “stake”"),
        ("odds --prize 10 --least-prize 20", "above the whole purse"),
        ("odds --least-prize 20", "the whole purse"),
        ("odds --mechanism elf --prize 10 --least-prize 5", "split by bankroll"),
        ("audit --mechanism knockout", "leave out the files"),
        ("audit --belief 0.5", "--belief applies only without files"),
    ],
)
def test_options_that_do_not_fit_are_refused(truecast, contest_files, command, cause):
    name, *options = command.split()
    with pytest.raises(SystemExit, match=cause):
        truecast(name, *contest_files, *options)
