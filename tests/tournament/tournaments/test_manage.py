import pytest

from tests.tournament.events.steps import change, refused, send
from tests.tournament.season import account, browser_of, text_of
from tournament.tournaments.deleting import delete_tournament
from tournament.tournaments.models import Tournament


def page(path=""):
    return text_of(browser_of("organiser").get(f"/t/cup/manage/{path}"))


def test_it_lists_who_has_not_answered(season):
    season.forecast(season.event(), ann=0.5)
    home = browser_of("organiser").get("/t/cup/manage/")
    assert home.context["silent"] == [(0, "Bo"), (0, "Cy")]


def test_in_bandit_mode_it_does_not_tell_who_was_asked(start):
    start(rule="fpl-elf-eps", planned_events=5).event()
    assert "has not answered" not in page()


def test_it_says_when_background_work_has_stopped(season):
    season.event()
    season.wait(hours=2)
    assert all(words in page() for words in ("1 draw is overdue", "not running", "To resolve (1)"))


def test_it_shows_the_prizes_as_understood(start):
    start(unit="EUR", prizes=(1500_00, 200_00))
    assert "1,500 EUR" in page()


def test_the_activity_page_names_who_did_each_action(season):
    season.event()
    send("patch", "events/1/", {"tags": ["x"]})
    assert "Edited event 1" in page("activity/").partition("Organiser</span>")[0]


@pytest.mark.parametrize("own", [False, True])
def test_a_tournament_in_which_nobody_else_has_forecast_can_be_deleted(start, own):
    season = start(experts=["ann", "organiser"])
    event = season.event()
    change(event, tags=["x"])
    season.forecast(event, **{"organiser": 0.5} if own else {})
    season.close(event)
    browser_of("organiser").post("/t/cup/manage/delete/")
    assert not Tournament.objects.exists()


def test_a_tournament_with_another_s_forecast_cannot_be_deleted(season):
    season.forecast(season.event(), ann=0.5)
    with refused("Others have forecast"):
        delete_tournament(season.tournament, account("organiser"))


def test_a_forecast_of_a_deleted_account_still_prevents_it(season):
    season.forecast(season.event(), ann=0.5)
    season.tournament.entries.update(expert=None)
    assert "Others have forecast" in send("delete", "", expect=400)
