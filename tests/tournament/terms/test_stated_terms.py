import pytest

from tests.tournament.season import CUP, Api, account

PURSE = {"unit": "EUR", "prize_kind": "split", "prizes": ["2000"]}
LIVE = {"scoring": "average", "live_market": True}


def created(expect=None, **terms):
    account("organiser", may_organise=True)
    body = {"slug": "new", "title": "New", "terms": terms}
    return Api("organiser")("post", "tournaments/", body, expect)


@pytest.mark.parametrize(
    ("named", "rules"),
    [
        ({}, ("fpl-elf", "market")),
        ({"rule": "fpl-elf"}, ("fpl-elf", "fpl-elf")),
        ({"rule": "knockout"}, ("knockout", "knockout")),
        ({"final_rule": "knockout"}, ("fpl-elf", "knockout")),
        ({"rule": "elf", "final_rule": "market"}, ("elf", "market")),
    ],
)
def test_the_final_is_a_market_unless_a_rule_is_named(clock, named, rules):
    terms = created(**named)["terms"]
    assert (terms["rule"], terms["final_rule"]) == rules


def test_terms_come_back_in_the_units_that_they_were_given_in(clock):
    terms = created(**PURSE, stake=0.25, least_prize="20.5")["terms"]
    assert (terms["stake"], terms["least_prize"], terms["prizes"]) == (0.25, "20.50", ["2000.00"])


@pytest.mark.parametrize("stake", [0, -0.1, 0.91, 50, 1e-9])
def test_a_bad_stake_is_refused_with_the_reason(clock, stake):
    assert "at most 0.9" in str(created(400, stake=stake))


def test_a_least_prize_above_the_purse_is_refused_with_the_reason(clock):
    assert "above the whole purse" in str(created(400, **PURSE, least_prize="2000.01"))


def test_an_unknown_term_is_refused(clock):
    assert "unknown field `steak`" in str(created(400, steak=0.5))


@pytest.mark.parametrize(
    ("url", "terms", "beacon"),
    [
        ("https://example.org", PURSE | {"least_prize": "20"}, True),
        ("https://example.org", {"unit": "EUR", "round_fee": "1"}, True),
        ("https://example.org", PURSE | {"least_prize": "20", "beacon": False}, False),
        ("https://example.org", PURSE, False),
        ("", PURSE | {"least_prize": "20"}, False),
    ],
)
def test_a_published_site_uses_the_beacon_where_a_draw_decides_money(
    clock, settings, url, terms, beacon
):
    settings.SITE_URL = url
    assert created(**terms)["terms"]["beacon"] is beacon


def test_a_unit_longer_than_20_characters_is_refused(clock):
    assert "There are 21 characters in the unit" in str(created(400, unit="x" * 21))


@pytest.mark.parametrize(
    ("terms", "share"),
    [(LIVE | PURSE, 50), (LIVE | PURSE | {"blind_share": 0}, 0), (LIVE, 0), (PURSE, 0)],
)
def test_a_live_market_with_a_prize_is_half_blind_unless_told_otherwise(clock, terms, share):
    assert created(**terms)["terms"]["blind_share"] == share


def test_a_prize_that_is_added_before_the_freeze_brings_a_blind_part_and_approval(clock):
    created(**LIVE)
    shown = Api("organiser")("patch", "tournaments/new/", {"terms": LIVE | PURSE})
    assert (shown["terms"]["blind_share"], shown["admission"]) == (50, "approval")


def test_a_tournament_under_way_keeps_its_terms_and_its_next_season_is_half_blind(start):
    season = start(**LIVE, final_rule="market", unit="EUR", prize_kind="split", prizes=(2000_00,))
    season.event()
    api = Api("organiser")
    assert api("patch", CUP, {"terms": LIVE | PURSE})["terms"]["blind_share"] == 0
    api("post", f"{CUP}next-season/", {"slug": "next", "title": "Next"})
    assert api("get", "tournaments/next/")["terms"]["blind_share"] == 50


def test_ranked_prizes_are_drawn_by_bankroll_unless_a_rule_is_named(clock):
    terms = created(unit="EUR", prizes=["3", "2"])["terms"]
    assert (terms["prize_kind"], terms["final_rule"]) == ("ranked", "market")
