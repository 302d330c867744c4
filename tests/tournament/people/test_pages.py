import re

from tests.tournament.season import browser_of, text_of


def test_people_pages(start):
    season = start(experts=[], profile={"admission": "approval", "visibility": "private"})
    organiser, people = browser_of("organiser"), f"{season.url}manage/people/"
    organiser.post(people + "invite/", {"emails": "Bo <Bo@example.org>; cy@example.org"})
    browser_of("bo").post(re.search(r"/invite/[\w-]{20,}/", text_of(organiser.get(people)))[0])
    browser_of("ann").post(f"/join/{season.tournament.join_code}/")
    assert browser_of("ann").get(season.url).status_code == 404
    organiser.post(f"{people}requests/{season.tournament.join_requests.get().pk}/", {"approve": ""})
    organiser.post(people + "organisers/", {"email": "ann@example.org"})
    assert {name: row.is_eligible for name, row in season.standings().items()} == {
        "Bo": True,
        "Ann": False,
    }
    browser_of("ann").post(people + "1/exclude/", {"reason": "Two accounts."})
    assert "Two accounts." in text_of(browser_of("bo").get(f"{season.url}experts/1/"))
