import re
from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from tests.tournament.notices.mailbox import subjects
from tests.tournament.people.cast import PEOPLE, PRIVATE
from tests.tournament.season import CUP, Api, account, browser_of, text_of, work
from tournament.draws.finalising import finalise
from tournament.entries.admission import join
from tournament.entries.applicants import answer_requests
from tournament.entries.invites import invite
from tournament.standings.payouts import payouts_of
from tournament.tournaments.models import Tournament

APPROVAL = {"admission": "approval"}


@pytest.fixture
def season(start):
    """Ann, Bo and Cy have asked to join."""
    return start(profile=APPROVAL, rule="top-score", unit="EUR", prizes=(100,))


def request_of(season, name):
    return season.tournament.join_requests.get(expert=account(name)).pk


def answer(season, *names, approve=True):
    ids = [request_of(season, name) for name in names]
    return len(answer_requests(season.tournament, ids, approve=approve))


def admitted(season):
    return sorted(season.tournament.entries.admitted().values_list("name", flat=True))


def winners(season):
    finalise(season.tournament, "Not on the staff.")
    work()
    season.verify()
    return [line.name for line in payouts_of(season.tournament).lines]


def test_a_forecast_made_while_waiting_counts_once_approved(season):
    season.play()
    answer(season, "ann", "bo")
    assert winners(season) == ["Ann"]


def test_an_applicant_who_still_waits_cannot_win(season):
    answer(season, "bo", "cy")
    season.play()
    assert winners(season) == ["Bo"]


def test_a_declined_applicant_cannot_win_and_is_not_named(season):
    season.play()
    answer(season, "bo")
    answer(season, "ann", approve=False)
    assert winners(season) == ["Bo"]
    assert b"Ann" not in season.export()


def test_an_applicant_is_not_among_the_entries(season):
    assert Api("ann")("post", CUP + "entries/", {}) == {"entry": None}
    assert Api()("get", CUP + "entries/")["count"] == 0


def test_an_applicant_to_a_private_tournament_sees_nothing_of_it(start):
    season = start(profile=APPROVAL | PRIVATE)
    assert season.entries["ann"] is None
    assert browser_of("ann").get(season.url).status_code == 404


def test_applicants_lose_sight_of_a_tournament_that_turns_private(mailing, season):
    event = season.event(title="The merger?")
    season.forecast(event, ann=0.9)
    Tournament.objects.update(visibility="private")
    work("reminders", "write_new_events")
    season.close(event)
    season.resolve(event, "yes")
    calendar = browser_of().get(f"/calendar/{account('ann').calendar_code}/closes.ics")
    assert browser_of("ann").get(season.url).status_code == 404
    assert ("merger" in text_of(calendar), subjects("ann"), subjects("bo")) == (False, [], [])


def test_strangers_cannot_use_up_the_room_for_entries(season, monkeypatch):
    monkeypatch.setattr(limits, "EXPERTS", 6)
    assert join(season.tournament, account("di")) is None
    assert answer(season, "di") == 1


def test_many_are_approved_in_one_record(season):
    ids = [request_of(season, name) for name in ("ann", "cy")]
    assert (
        Api("organiser")("post", CUP + "requests/", {"ids": ids, "approve": True})["answered"] == 2
    )
    assert season.tournament.ledger.get(kind="admission").record.body.entries == [1, 3]


def test_the_ticked_are_approved(season):
    ticked = {"request": [request_of(season, "ann"), request_of(season, "bo")], "approve": ""}
    browser_of("organiser").post(PEOPLE + "requests/", ticked)
    assert admitted(season) == ["Ann", "Bo"]


def test_approving_all_leaves_out_those_who_have_asked_since(season):
    last = browser_of("organiser").get(PEOPLE).context["last_request"].pk
    join(season.tournament, account("di"))
    browser_of("organiser").post(PEOPLE + "requests/", {"approve_up_to": last})
    assert admitted(season) == ["Ann", "Bo", "Cy"]


def test_another_tournament_s_request_cannot_be_approved(season, start):
    club = start("club", ["di"], APPROVAL).tournament
    approval = {"ids": [club.join_requests.get().pk], "approve": True}
    # To the cup it is like any request that is no longer there.
    refusal = Api("organiser")("post", CUP + "requests/", approval, 400)
    assert "already approved, or" in refusal["error"]["message"]
    assert Api("organiser")("post", "tournaments/club/requests/", approval)["answered"] == 1


def test_approving_a_declined_request_says_that_it_was_declined(season):
    answer(season, "ann", approve=False)
    url = f"{PEOPLE}requests/{request_of(season, 'ann')}/"
    assert "already declined" in text_of(
        browser_of("organiser").post(url, {"approve": ""}, follow=True)
    )
    assert admitted(season) == []


def test_declining_an_approved_request_says_that_it_was_approved(season):
    url = f"{PEOPLE}requests/{request_of(season, 'ann')}/"
    answer(season, "ann")
    assert "already approved" in text_of(
        browser_of("organiser").post(url, {"decline": ""}, follow=True)
    )


def test_a_declined_applicant_cannot_ask_again(season):
    answer(season, "ann", approve=False)
    with pytest.raises(NotAllowed, match="declined"):
        join(season.tournament, account("ann"))


def test_an_invite_lets_a_declined_applicant_in_after_all(season):
    answer(season, "ann", approve=False)
    invite(season.tournament, ["ann@example.org"])
    entry = join(season.tournament, account("ann"))
    assert (entry.number, entry.is_waiting, entry.excluded_at) == (1, False, None)
    assert entry.name == "Ann"
    season.verify()


def test_an_applicant_gets_in_once_anyone_may(season):
    Tournament.objects.update(admission="open")
    assert not join(season.tournament, account("ann")).is_waiting
    assert season.tournament.join_requests.count() == 2


def test_an_approved_bot_still_cannot_win(season):
    join(season.tournament, account("robot", is_bot=True))
    answer(season, "robot")
    assert season.tournament.entries.get(name="Robot").exclusion_code == "bot"


def test_applicants_see_their_state(season):
    answer(season, "bo", approve=False)
    for url in ("/me/", f"{season.url}join/"):
        assert "You have asked to join" in text_of(browser_of("ann").get(url))
        assert "declined your request" in text_of(browser_of("bo").get(url))


def test_applicants_are_mailed_the_answer(mailing, season):
    answer(season, "ann")
    answer(season, "bo", approve=False)
    assert [subjects(name) for name in ("ann", "bo", "cy")] == [
        ["Your request to join The cup was approved"],
        ["Your request to join The cup was declined"],
        [],
    ]


def test_organisers_hear_of_applicants_once_a_day(mailing, season):
    assert subjects("organiser") == ["People ask to join The cup"]


def test_an_applicant_in_bandit_mode_gets_no_entry_until_approved(start):
    season = start(profile=APPROVAL, rule="fpl-elf-eps", planned_events=10)
    assert season.tournament.entry_count == 0


@pytest.mark.parametrize(
    ("ticked", "words"), [([], "Choose a request"), ([8, 9], "already answered")]
)
def test_answering_none_that_waits_says_why(start, ticked, words):
    start(experts=[], profile=APPROVAL)
    page = browser_of("organiser").post(
        PEOPLE + "requests/", {"request": ticked, "approve": ""}, follow=True
    )
    assert words in text_of(page)
    assert page.redirect_chain == [(PEOPLE, 302)]


def test_nobody_is_approved_once_the_line_up_is_fixed(start):
    season = start(profile=APPROVAL, rule="fpl-elf-eps", planned_events=10)
    answer(season, "ann")
    season.event(hours=9, opens_at=timezone.now() + timedelta(hours=1))
    season.wait(hours=2)
    with pytest.raises(InvalidInput, match="line-up was fixed"):
        answer(season, "bo")


def test_declining_first_says_who_and_what_will_happen(season):
    ticked = {"request": [request_of(season, "ann")]}
    page = text_of(browser_of("organiser").post(PEOPLE + "requests/", ticked | {"review": ""}))
    assert "ann@example.org" in page
    assert "cannot ask again" in page
    assert season.tournament.join_requests.waiting().count() == 3
    page = browser_of("organiser").post(PEOPLE + "requests/", ticked | {"decline": ""}, follow=True)
    assert "Declined 1 request: Ann." in text_of(page)


def test_a_declined_applicant_can_be_approved_after_all_with_their_forecasts(mailing, season):
    season.play()
    answer(season, "bo", "cy")
    answer(season, "ann", approve=False)
    url = f"{PEOPLE}declined/{request_of(season, 'ann')}/"
    organiser = browser_of("organiser")
    assert url in organiser.get(PEOPLE).content.decode()
    assert "Ann is in after all, as entry 1." in text_of(organiser.post(url, follow=True))
    assert "already approved" in text_of(organiser.post(url, follow=True))
    assert "Your request to join The cup was approved" in subjects("ann")
    assert winners(season) == ["Ann"]


def test_pages_count_no_applicant_among_the_experts(season):
    season.forecast(season.event(), ann=0.9, bo=0.2)
    answer(season, "ann")
    manage, close, series = (
        text_of(browser_of("organiser").get(f"/t/cup/{page}/"))
        for page in ("manage", "e/1/close", "series")
    )
    assert re.search(r'people/">1</a> ?</dd>', manage)
    assert "1 of 1 experts have answered" in close
    assert " 1 expert " in series
