import pytest

from forecasting.errors import InvalidInput, NotAllowed
from tests.tournament.people.cast import PEOPLE, PRIVATE
from tests.tournament.season import CUP, Api, account, browser_of, text_of, work
from tournament.draws.finalising import finalise
from tournament.entries.admission import join
from tournament.entries.entering import exclude, remove
from tournament.entries.invites import invite
from tournament.privacy.accounts import delete_account
from tournament.standings.payouts import payouts_of

WHY = "Left the firm."


@pytest.fixture
def season(start):
    return start(profile=PRIVATE, rule="top-score", unit="EUR", prizes=(100,))


def test_someone_removed_loses_all_access(season):
    season.event(title="The merger?")
    forecasts = [{"event": 1, "probability": 0.5}]
    Api("ann")("post", CUP + "forecasts/", forecasts)
    browser_of("organiser").post(PEOPLE + "1/remove/", {"reason": WHY})
    assert browser_of("ann").get(season.url).status_code == 404
    Api("ann")("post", CUP + "forecasts/", forecasts, 404)
    calendar = browser_of().get(f"/calendar/{account('ann').calendar_code}/closes.ics")
    assert "merger" not in text_of(calendar)


def test_someone_removed_cannot_win(season):
    season.play()
    Api("organiser")("post", CUP + "entries/1/removal/", {"reason": WHY})
    finalise(season.tournament)
    work()
    assert [line.name for line in payouts_of(season.tournament).lines] == ["Bo"]
    season.verify()


@pytest.mark.parametrize("was_excluded", [False, True])
def test_someone_removed_is_no_longer_listed(season, was_excluded):
    if was_excluded:
        exclude(season.tournament, 1, "Two accounts.")
    remove(season.tournament, 1, WHY)
    assert [it["name"] for it in Api("bo")("get", CUP + "entries/")["results"]] == ["Bo", "Cy"]
    season.verify()


def test_someone_removed_cannot_come_back_by_the_link(season):
    remove(season.tournament, 1, WHY)
    with pytest.raises(NotAllowed, match="removed you"):
        join(season.tournament, account("ann"), season.tournament.join_code)


def test_a_new_invite_lets_someone_removed_back_in(season):
    invite(season.tournament, ["di@example.org"])
    for number in (4, 5, 6):
        assert join(season.tournament, account("di")).number == number
        remove(season.tournament, number, WHY)
        Api("organiser")("post", f"{CUP}entries/{number}/invite/", None, 201)
        invite(season.tournament, ["di@example.org"])


def test_removal_after_the_final_changes_no_result(season):
    season.play()
    finalise(season.tournament)
    work()
    before = season.export()
    remove(season.tournament, 1)
    assert (season.export(), season.tournament.entries.listed().count()) == (before, 3)
    assert browser_of("ann").get(season.url).status_code == 404


def test_removing_twice_says_so(season):
    remove(season.tournament, 1, WHY)
    with pytest.raises(InvalidInput, match="already removed"):
        remove(season.tournament, 1, WHY)


def test_a_removed_entry_s_name_goes_with_its_account(season):
    remove(season.tournament, 1, WHY)
    delete_account(account("ann"))
    assert b"Ann" not in season.export()


def test_with_money_at_stake_a_removal_needs_a_reason(season):
    refusal = Api("organiser")("post", CUP + "entries/1/removal/", {}, 400)
    assert refusal["error"]["message"] == "The reason is missing."
    assert "since money is at stake" in text_of(browser_of("organiser").get(PEOPLE + "1/"))
