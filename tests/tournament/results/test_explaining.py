"""Results says why each expert got what they did, and what copying and lying could have won."""

import re

import pytest
from numpy import array

from forecasting.lab.copier import copier
from forecasting.lab.lies import YesOrNo, hindsight_lies
from forecasting.rules.market import Market
from forecasting.units import WORST, loss_matrix
from tests.tournament.results.test_results import (
    BY_BANKROLL,
    PURSE,
    finish,
    numbers,
    payments,
    results,
)
from tests.tournament.season import CUP, Api, browser_of, text_of, work
from tournament.draws.prizes import pass_prize
from tournament.entries.entering import add_entries
from tournament.entries.models import Entry
from tournament.ledger.writing import writing

FIVE = ["ann", "bo", "cy", "di", "ed"]
LIVE = {"scoring": "average", "live_market": True} | BY_BANKROLL


def own_line(season, reader):
    return re.search(r"You are owed (.*?)</span>", results(season, reader))[1]


def test_paid_places_are_followed_from_the_leaderboard_to_the_results(start):
    season = start(paid_places=2, **BY_BANKROLL)
    season.play()
    today = [row["paid_today"] for row in Api()("get", f"{CUP}leaderboard/")["results"]]
    preview = Api("organiser")("get", f"{CUP}finalise/preview/")["eligible"]
    finish(season)
    owed = [line["prize"] for line in Api()("get", f"{CUP}payouts/")["owed"]]
    assert today == [it["prize"] for it in preview] == [*owed, "0.00"]
    page = results(season)
    whole, total = numbers("prize = # EUR × bankroll ÷ #", page)
    for bankroll, paid in payments(page):
        assert whole * bankroll / total == pytest.approx(paid, abs=0.011)
    line = numbers(
        "Outside the paid places, whose line was a bankroll of #", own_line(season, "cy")
    )
    assert line == numbers("The line was a bankroll of #", page) == payments(page)[1][:1]


def test_the_lie_that_is_stated_is_that_of_the_paid_places(start):
    season = start(experts=["ann", "bo"], paid_places=1, **BY_BANKROLL)
    season.play(ann=0.6, bo=0.4)
    season.play("no", ann=0.6, bo=0.3)
    finish(season)
    asked = [YesOrNo(0, array([0.6, 0.4]), True), YesOrNo(1, array([0.6, 0.3]), False)]
    given = Market(), loss_matrix([[0.16, 0.36], [0.36, 0.09]]), asked
    lies = hindsight_lies(*given, paid_places=1)
    assert lies.sentence() != hindsight_lies(*given).sentence()
    page = results(season)
    assert lies.sentence() in page
    assert "not truthful" in page
    assert "nearly truthful" not in page


def test_everyone_is_told_their_lots_and_the_size_of_one(start):
    season = start(least_prize=4000, **BY_BANKROLL)
    season.play()
    finish(season)
    assert (
        "2 equal lots of 50\N{NO-BREAK SPACE}EUR".split()
        == re.search(r"cut into (.*?),", results(season))[1].split()
    )
    told = [
        numbers("<strong># EUR.*worth # lots, and the draw rounded that to #", own_line(season, it))
        for it in ("ann", "bo", "cy")
    ]
    assert sum(worth for _, worth, _ in told) == pytest.approx(2, abs=0.003)
    assert [owed for owed, *_ in told] == [50 * lots for *_, lots in told]
    assert 0 in [lots for *_, lots in told]


def test_ranked_prizes_say_who_missed_them_and_why(start):
    season = start(experts=FIVE[:4], final_rule="top-score", **PURSE)
    season.play()
    finish(season)
    pass_prize(season.tournament, 1, "Never claimed it.")
    assert "Passed over" in own_line(season, "ann")
    assert "<strong>100" in own_line(season, "bo")
    assert "Number 3 of 3 in the final, past the prizes." in own_line(season, "cy")
    assert "Not eligible. Has no forecast in time on a closed event." in own_line(season, "di")
    assert "A draw only broke ties." in results(season)


def test_anyone_can_find_a_row_in_a_large_field(start):
    season = start(**BY_BANKROLL)
    with writing(season.tournament) as ledger:
        add_entries(ledger, [Entry(name=f"Entrant {number}") for number in range(3000)])
    season.play()
    finish(season)
    assert "Find an expert" in results(season)
    found = text_of(browser_of().get(f"{season.url}results/?q=entrant 2999")).split("<tbody>")[1]
    assert re.findall(r'/">(\w+ ?\d*)</a>', found.split("</tbody>")[0]) == ["Entrant 2999"]
    assert "Not eligible." in found


def test_a_tournament_with_no_prize_is_won_by_skill_and_not_by_its_draw(season):
    season.play()
    finish(season)
    page = results(season)
    assert re.search(r"First place ?</dt> <dd> ?<a [^>]+>(\w+)", page)[1] == "Ann"
    assert "Won the final" not in page


@pytest.mark.parametrize(("blind_share", "copied_loss"), [(0, 0.0925), (50, 0.145)])
def test_a_live_market_states_what_copying_would_have_earned(start, blind_share, copied_loss):
    """All five say 80% at once. The price is out after a quarter, and 50% until then costs 0.25."""
    season = start(experts=FIVE, blind_share=blind_share, **LIVE)
    event = season.event(hours=400)
    season.forecast(event, **dict.fromkeys(FIVE, 0.8))
    season.wait(hours=100)
    work()
    season.close(event)
    season.resolve(event, "yes")
    finish(season)
    expected = copier(Market(), loss_matrix([[0.04] * 5]), [round(copied_loss * WORST)])
    found = Api()("get", f"{CUP}payouts/")["copier"]
    assert found["share"] == pytest.approx(expected.share, abs=1e-5)
    assert expected.sentence() in results(season)


def test_a_price_that_was_never_shown_could_not_be_copied(start):
    season = start(**LIVE)
    season.play(ann=0.9)
    work()
    finish(season)
    loss = season.losses()["Ann"]
    expected = copier(Market(), loss_matrix([[loss]]), [WORST // 4])
    assert Api()("get", f"{CUP}payouts/")["copier"]["share"] == pytest.approx(expected.share)
