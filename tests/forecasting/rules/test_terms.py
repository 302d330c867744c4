import msgspec
import pytest

from forecasting.errors import InvalidInput
from forecasting.rules import make_rule
from forecasting.selection import Truthfulness
from forecasting.terms import Terms

BANDIT = {"rule": "fpl-elf-eps", "epsilon": 5}
PURSE = {"prize_kind": "split", "prizes": (100_00,), "unit": "EUR"}


def test_stored_terms_with_no_final_rule_keep_their_one_rule():
    terms = msgspec.json.decode('{"rule":"elf","epsilon":null,"tolerance":null}', type=Terms)
    assert terms.draw_rule("final", 5) == terms.draw_rule("round", 5) == make_rule("elf")


def test_naming_the_same_rule_twice_changes_nothing():
    assert Terms(rule="elf", final_rule="elf") == Terms(rule="elf")


@pytest.mark.parametrize(
    ("terms", "stake"),
    [({}, 900_000), ({"planned_events": 1462}, 183_073), ({"stake": 250_000}, 250_000)],
)
def test_the_stake_follows_the_planned_events_unless_it_is_set(terms, stake):
    terms = Terms(final_rule="market", **terms)
    assert terms.draw_rule("final", 9) == terms.market == make_rule("market", stake=stake)


def test_each_rule_takes_only_its_own_parameters():
    terms = Terms(rule="hedge", final_rule="market", tolerance=7, stake=9)
    assert (terms.draw_rule("round", 2).tolerance, terms.draw_rule("final", 2).stake) == (7, 9)


def test_a_bandits_final_never_explores():
    assert [Terms(**BANDIT).draw_rule(kind, 2).epsilon for kind in ("round", "final")] == [5, 0]


@pytest.mark.parametrize(
    ("rule", "final_rule", "weaker"),
    [("elf", "knockout", "EXACT"), ("elf", "market", "APPROXIMATE"), ("top-score", "elf", "NONE")],
)
def test_a_tournament_is_as_truthful_as_its_weaker_rule(rule, final_rule, weaker):
    assert Terms(rule=rule, final_rule=final_rule).truthfulness is Truthfulness[weaker]


@pytest.mark.parametrize(
    ("terms", "draws_money"),
    [
        ({"final_rule": "market"}, False),
        ({"final_rule": "market", **PURSE}, False),
        ({**PURSE, "prize_kind": "no-draw"}, False),
        ({"final_rule": "market", **PURSE, "least_prize": 100}, True),
        ({"final_rule": "market", **PURSE, "prize_kind": "ranked"}, True),
        (PURSE, True),
        ({"round_fee": 1, "unit": "EUR"}, True),
    ],
)
def test_terms_know_whether_a_draw_decides_money(terms, draws_money):
    assert Terms(**terms).draws_money is draws_money


@pytest.mark.parametrize(
    ("terms", "field", "reason"),
    [
        ({"rule": "wsu"}, "rule", "is one of"),
        ({"final_rule": "wsu"}, "final_rule", "is one of"),
        ({"final_rule": "fpl-elf-eps"}, "final_rule", "both use its rule"),
        ({**BANDIT, "final_rule": "market"}, "final_rule", "both use its rule"),
        ({"stake": 0}, "stake", "above 0 and at most 0.9"),
        ({"stake": 900_001}, "stake", "at most 0.9, not 0.900001"),
        ({**BANDIT, "stake": 5}, "stake", "only to Market"),
        ({**PURSE, "least_prize": 1}, "least_prize", "split by bankroll"),
        ({**PURSE, "rule": "market", "least_prize": 100_01}, "least_prize", "above the whole"),
        ({"prizes": (1, 2), "unit": "EUR"}, "prizes", "never rise"),
        ({"prizes": (1,)}, "unit", "Name the unit"),
        ({**BANDIT, "epsilon": 2_000_000}, "epsilon", "at most 1"),
        ({**BANDIT, "epsilon": 0}, "epsilon", "above 0"),
        ({"rule": "fpl-elf-eps"}, "planned_events", "planned number"),
        ({"epsilon": 5}, "epsilon", "only to FPL-ELF, bandit"),
        ({"tolerance": 5}, "tolerance", "only to Hedge"),
        ({"live_market": True}, "live_market", "average scoring"),
        ({"others_forecast": True}, "others_forecast", "anyway"),
        ({"required_share": 101}, "required_share", "at most 100"),
        ({**BANDIT, "required_share": 1}, "required_share", "no share can be required"),
        ({**BANDIT, "scoring": "average", "live_market": True}, "live_market", "no crowd"),
        ({**BANDIT, **PURSE, "prize_kind": "no-draw"}, "prize_kind", "everyone's losses"),
    ],
)
def test_terms_that_do_not_fit_are_refused_with_the_reason(terms, field, reason):
    with pytest.raises(InvalidInput, match=reason) as refusal:
        Terms(**terms)
    assert refusal.value.field == field
