import pytest

from tests.tournament.events.steps import OpenForm, send
from tests.tournament.season import CUP, Api, account, browser_of, text_of
from tournament.draws.finalising import finalise
from tournament.notices.destinations import add_destination
from tournament.series.seasons import next_title, series_title_of
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import settings_of

NEXT = {"slug": "next", "title": "The next cup"}


def next_season():
    send("post", "next-season/", NEXT)
    return Tournament.objects.get(slug="next")


def test_the_next_season_has_the_same_settings_terms_and_people(start):
    season = start(unit="EUR", prizes=(100_00,), profile={"visibility": "private"})
    season.play()
    following = next_season()
    assert vars(settings_of(following)) == vars(settings_of(season.tournament)) | {
        "title": "The next cup"
    }
    assert [it.name for it in following.entries.order_by("number")] == ["Ann", "Bo", "Cy"]
    assert (following.events.count(), following.has_started) == (0, False)


def test_the_next_season_has_a_secret_and_an_invite_link_of_its_own(season):
    following = next_season()
    assert bytes(following.secret) != bytes(season.tournament.secret)
    assert following.join_code != season.tournament.join_code


def test_repeating_events_carry_on_as_drafts_season_after_season(season):
    season.event(title="Shipped?")
    season.event(title="Once only")
    send("post", "events/1/repeat/", {"every": "week", "until": "2027-01-11"})
    drafts = next_season().events.with_status("draft").in_order()
    assert [it.title for it in drafts] == ["Shipped? (18 Jan 2027)", "Shipped? (25 Jan 2027)"]
    Api("organiser")("post", "tournaments/next/next-season/", {"slug": "third", "title": "Third"})
    third = Tournament.objects.get(slug="third").events.in_order()
    assert [it.title for it in third] == ["Shipped? (1 Feb 2027)", "Shipped? (8 Feb 2027)"]


def test_a_season_has_one_next_season(season):
    next_season()
    assert "already has a next" in send("post", "next-season/", NEXT | {"slug": "third"}, 400)


def test_the_page_suggests_a_title_and_an_address(season):
    assert OpenForm("/t/cup/manage/next-season/").send().url == "/t/the-cup-season-2/manage/"


def test_the_table_joins_an_expert_s_seasons(season):
    season.play(ann=0.9, bo=0.6, cy=0.2)
    season._tournament = following = next_season()
    season.entries = {entry.name.lower(): entry for entry in following.entries.all()}
    season.play(ann=0.6, bo=0.2, cy=0.9)
    series = Api()("get", f"{CUP}series/")
    assert series["seasons"] == ["cup", "next"]
    rows = [(row["name"], row["ranks"]) for row in series["results"]]
    assert rows == [("Ann", [1, 2]), ("Cy", [3, 1]), ("Bo", [2, 3])]
    assert "The next cup" in text_of(browser_of().get("/t/cup/series/"))


def test_a_season_that_is_not_listed_is_not_given_away(season):
    next_season()
    Tournament.objects.update(visibility="unlisted")
    assert Api()("get", f"{CUP}series/")["seasons"] == ["cup"]
    assert Api("ann")("get", f"{CUP}series/")["seasons"] == ["cup", "next"]


def test_the_name_of_a_series_has_a_limit(season):
    assert "201 characters" in send("post", "next-season/", NEXT | {"series_title": "x" * 201}, 400)


@pytest.mark.parametrize(
    ("title", "following", "series"),
    [
        ("League 2026/27", "League 2027/28", "League"),
        ("2028–29 league", "2029–30 league", "league"),
        ("League 2026/2027", "League 2027/2028", "League"),
        ("League 2026/27 Q1", "League 2026/27 Q2", "League"),
        ("Intake 2026-09", "Intake 2027-09", "Intake"),
    ],
)
def test_a_season_across_two_years_is_followed_by_the_next_two(title, following, series):
    assert (next_title(title), series_title_of(Tournament(title=title))) == (following, series)


def repeat_as_drafts(season):
    season.event(title="Shipped?")
    send("post", "events/1/repeat/", {"every": "week", "until": "2027-01-25", "publish": False})


def days_of(tournament):
    return [event.closes_at.day for event in tournament.events.in_order()]


def test_the_next_season_starts_after_the_last_copy_that_is_left(season):
    repeat_as_drafts(season)
    for number in (3, 4):
        send("delete", f"events/{number}/")
    assert days_of(next_season()) == [18, 25]


def test_drafts_that_a_finished_season_never_asked_do_not_delay_the_next(season):
    repeat_as_drafts(season)
    event = season.tournament.events.get(number=1)
    season.forecast(event, ann=0.5)
    season.close(event)
    season.resolve(event, "yes")
    finalise(season.tournament)
    assert days_of(next_season()) == [11, 18, 25, 1]


def test_what_stays_behind_is_said_before_and_after(start):
    season = start(profile={"aliases": ["minibench"]})
    url = "https://hooks.slack.com/services/a/b/c"
    add_destination(account("organiser"), season.tournament, "slack", url, ["event.opened"])
    form = OpenForm("/t/cup/manage/next-season/")
    assert "posts to 1 chat or webhook. The next posts to none" in text_of(form.page)
    assert "an alias (minibench) stay with this season" in text_of(form.page)
    assert "It posts to no chat or webhook" in text_of(form.client.get(form.send().url))


def test_the_next_season_is_offered_only_to_those_who_may_create_tournaments(season):
    season.play()
    season.tournament.organisers.add(account("helper"))
    pages = "/t/cup/series/", "/t/cup/manage/"
    finalise(season.tournament)
    for name, is_offered in [("organiser", True), ("helper", False)]:
        offers = ["next-season" in text_of(browser_of(name).get(page)) for page in pages]
        assert offers == [is_offered] * 2
    assert "to let you organise" in text_of(browser_of("helper").get("/t/cup/manage/next-season/"))
