from datetime import timedelta

import pytest

from tests.tournament.events.steps import OpenForm, fresh, later, send
from tests.tournament.season import browser_of, text_of
from tournament.events.models import Event

CLOSE = "2027-06-01T00:00:00Z"


def new(key="", **fields):
    return {"title": f"Event {key}", "closes_at": CLOSE, "key": key} | fields


def ticked(action, query="all"):
    return OpenForm(f"/t/cup/manage/events/{action}/?{query}")


def order():
    return [event["number"] for event in send("get", "events/")["results"]]


def test_a_list_makes_its_events_in_order(season):
    made = send("post", "events/", [new("a"), new("b", publish=False), new()])
    assert [(it["number"], it["status"]) for it in made] == [(1, "open"), (2, "draft"), (3, "open")]


def test_a_list_can_open_a_whole_group_at_once(season):
    send("post", "events/", [new(group="g"), new(group="g")])
    season.verify()


def test_one_bad_event_stops_the_whole_list_and_is_named(season):
    refusal = send("post", "events/", [new("a"), new("b", title="")], 400)
    assert refusal == "Item 2: The title is missing."
    assert not Event.objects.exists()


@pytest.mark.parametrize("count", [0, 1001])
def test_a_list_has_a_limit(season, count):
    assert "1 to 1,000 events" in send("post", "events/", [new()] * count, 400)


def test_an_event_sent_twice_under_its_key_is_made_once(season):
    send("post", "events/", new("a"))
    season.wait(days=365)
    again = send("post", "events/", [new("a"), *[new("b", closes_at="2029-01-01T00:00:00Z")] * 2])
    assert [it["number"] for it in again] == [1, 2, 2]
    assert [it["number"] for it in send("get", "events/?key=b")["results"]] == [2]


def test_a_key_cannot_name_two_questions(season):
    send("post", "events/", new("a"))
    assert "already names" in send("post", "events/", new("a", title="Other"), 400)


def test_a_batch_of_changes_is_stored_whole_or_not_at_all(season):
    send("post", "events/", [new("a"), new("b")])
    changes = [{"event": "a", "tags": ["x"]}, {"event": 2, "opens_at": None}]
    assert send("patch", "events/", changes, 400).startswith("Event 2 (Event b): “Opens” froze")
    assert [event.tags for event in Event.objects.all()] == [[], []]
    assert [it["tags"] for it in send("patch", "events/", changes[:1])] == [["x"]]


@pytest.mark.parametrize(("names", "words"), [([9], "no event"), ([1, "a"], "named twice")])
def test_a_batch_names_each_event_once(season, names, words):
    send("post", "events/", new("a"))
    assert words in send("patch", "events/", [{"event": name} for name in names], 400)


def test_a_batch_cannot_reach_another_tournament_s_events(start):
    start()
    start(slug="other").event(publish=False)
    assert "no event" in send("patch", "events/", [{"event": 1, "publish": True}], 400)
    page = browser_of("organiser").post("/t/cup/manage/events/publish/", {"event": 1}, follow=True)
    assert "First tick" in text_of(page)
    assert Event.objects.get().status == "draft"


def test_all_drafts_are_grouped_and_published_in_two_steps(season):
    drafts = [season.event(publish=False) for _ in range(3)]
    ticked("group").send(group="Weather")
    ticked("publish").send()
    season.wait(seconds=1)
    assert {(fresh(it).status, it.group) for it in drafts} == {("open", "Weather")}
    season.verify()


def test_a_confirmation_covers_only_the_events_that_it_showed(season):
    season.event(publish=False)
    form = ticked("publish")
    newer = season.event(publish=False)
    form.send()
    assert fresh(newer).status == "draft"


def test_tags_are_added_and_removed(season):
    events = [season.event(tags=["old", "kept"]), season.event(), season.event()]
    ticked("tag", "event=1&event=2").send(add="New", remove="Old")
    assert [fresh(it).tags for it in events] == [["kept", "new"], ["new"], []]


def test_a_contest_is_extended_in_one_step(season):
    events = [season.event(hours=hours) for hours in (1, 2)]
    closes = [it.closes_at + timedelta(days=7) for it in events]
    ticked("move-close").send(days=7, reason="By request.")
    assert [fresh(it).closes_at for it in events] == [it.due_at for it in events] == closes
    season.verify()


def test_moving_closes_needs_either_a_time_or_days(season):
    season.event()
    assert "either a new close or" in text_of(ticked("move-close").send(reason="Why not."))


def test_with_nothing_ticked_the_page_says_so(season):
    page = browser_of("organiser").get("/t/cup/manage/events/publish/", follow=True)
    assert "First tick" in text_of(page)


def test_the_organiser_sets_the_order(season):
    send("post", "events/", [new(key) for key in "abcd"])
    send("post", "events/order/", {"events": [4, "c"]})
    assert order() == [4, 3, 1, 2]
    ticked("move", "event=4").send(after=1)
    season.event()
    assert order() == [3, 1, 4, 2, 5]


def test_events_from_before_there_was_an_order_can_be_moved(season):
    send("post", "events/", [new(key) for key in "abc"])
    Event.objects.update(position=0)
    send("post", "events/order/", {"events": [1], "after": 2})
    assert order() == [2, 1, 3]


def test_an_event_cannot_follow_itself(season):
    season.event(opens_at=later(minutes=1))
    assert "after itself" in send("post", "events/order/", {"events": [1], "after": 1}, 400)


def test_events_cannot_follow_one_that_does_not_exist(season):
    season.event()
    assert "There is no event 9" in text_of(ticked("move").send(after=9))


def test_a_list_may_be_as_long_as_the_limit(season, monkeypatch):
    monkeypatch.setattr("forecasting.limits.EVENTS_PER_REQUEST", 2)
    assert len(send("post", "events/", [new()] * 2)) == 2


def test_a_key_has_a_limit(season):
    assert "201 characters in the key" in send("post", "events/", new("x" * 201), 400)
