from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.tournament.inbox.doing import edit, items, labels, write
from tests.tournament.season import CHOICE, account, browser_of, text_of, work
from tournament.amendments.asking_again import ask_again
from tournament.amendments.options import add_options
from tournament.comments import posting
from tournament.entries.admission import join
from tournament.entries.models import Entry
from tournament.events.suggestions import decline, suggest
from tournament.tournaments.models import Tournament

FIVE = ["ann", "bo", "cy", "di", "ed"]


def test_an_edit_tells_those_who_forecast_what_changed_and_why(season, event):
    edit(season, event, criteria="At one.")
    edit(season, event, "Postponed.", closes_at=event.closes_at + timedelta(days=1))
    [line] = items("ann")[0].lines
    assert line.label == "Criteria rewritten · Close moved · Due date moved"
    assert line.text == "Postponed."
    assert labels("bo") == []


def test_added_options_say_what_became_of_my_forecast(season):
    event = season.event(CHOICE)
    season.forecast(event, ann=[0.2, 0.2, 0.6])
    season.wait(seconds=1)
    add_options(event, ["d", "e"], "c", "Two more stand.")
    [line] = items("ann")[0].lines
    assert line.text.startswith("d, e. Until you revise, your chance for “c” is split evenly")
    assert "New options" not in labels("bo")


def test_an_event_that_is_asked_again_tells_those_whose_forecasts_were_carried(season, event):
    season.close(event)
    copy = ask_again(event, event.closes_at + timedelta(days=9), "Postponed.")
    season.wait(seconds=1)
    told = items("ann")[0]
    assert told.event == copy
    assert told.lines[0].text == "Your last forecast was carried over. Postponed."
    assert labels("bo") == ["New"]


def test_what_stood_before_my_first_forecast_is_no_news(season, event):
    edit(season, event, criteria="At one.")
    write(season, event, "organiser", "clarification")
    season.forecast(event, bo=0.5)
    assert labels("bo") == []
    assert labels("ann") == ["Criteria rewritten", "New clarification"]


def test_a_question_waits_for_the_organisers_and_its_answer_for_who_asked(season, event):
    write(season, event, "bo", "question", "Which noon?")
    assert (labels("organiser"), labels("ann")) == (["New question"], [])
    write(season, event, "organiser", "clarification", "Noon in Oslo.")
    assert (labels("organiser"), labels("cy")) == ([], [])
    assert labels("bo") == ["Clarified after your question"]
    assert "Noon in Oslo." in text_of(browser_of("bo").get("/"))


def test_an_edited_clarification_is_unread_again(season, event):
    pinned = write(season, event, "organiser", "clarification")
    browser_of("ann").get(event.get_absolute_url())
    posting.edit(pinned, account("organiser"), "Other words.")
    assert items("ann")[0].lines[0].text == "Other words."


def test_replies_are_the_comments_of_others_after_mine(season, event):
    write(season, event, "cy", "discussion", "Before.")
    write(season, event, "bo", "discussion", "Mine.")
    first = write(season, event, "cy", "discussion", "First.")
    write(season, event, "organiser", "discussion", "Second.")
    [item] = items("bo")
    assert (item.lines[0].text, item.lines[0].earlier) == ("Second.", 1)
    assert item.url.endswith(f"#comment-{first.pk}")
    assert labels("ann") == []


@pytest.mark.parametrize("kind", ["reason", "private", "question"])
def test_what_i_may_not_read_is_no_reply(season, event, kind):
    write(season, event, "bo", "discussion")
    write(season, event, "ann", kind)
    assert labels("bo") == []


def test_a_hidden_comment_leaves_the_inbox(season, event):
    write(season, event, "bo", "discussion")
    posting.set_hidden(write(season, event, "cy", "discussion"), hidden=True)
    assert labels("bo") == []


def test_a_tournament_that_i_can_no_longer_see_leaves_the_inbox(season, event):
    edit(season, event, criteria="At one.")
    Entry.objects.filter(name="Ann").update(is_waiting=True)
    assert labels("ann") == ["Criteria rewritten"]
    Tournament.objects.update(visibility="private")
    assert labels("ann") == []


def test_a_result_says_what_it_won_or_cost(start):
    season = start(experts=["ann", "bo"])
    season.play(ann=0.8, bo=0.4)
    assert "Resolved: Yes" in text_of(browser_of("bo").get("/inbox/"))
    assert [round(items(who)[0].gain) for who in ("ann", "bo")] == [144, -144]


def test_a_closed_event_s_edits_give_way_to_its_result(season, event):
    edit(season, event, criteria="At one.")
    season.close(event)
    season.resolve(event, action="annul")
    assert (labels("ann"), labels("bo")) == (["New result"], [])


def test_new_events_are_one_item_until_each_is_forecast_or_opened(season):
    events = [season.event() for _ in range(3)]
    assert [item.title for item in items("ann")] == ["3 new events"]
    season.forecast(events[0], ann=0.5)
    browser_of("ann").get(events[1].get_absolute_url())
    assert [item.event for item in items("ann")] == [events[2]]


def test_an_event_is_new_only_once_it_opens(season, event):
    season.event(publish=False)
    season.event(hours=9, opens_at=event.opens_at + timedelta(hours=2))
    assert labels("bo") == []
    season.wait(hours=3)
    assert labels("bo") == ["New"]


def test_in_bandit_mode_an_event_is_new_to_the_selected_expert_alone(start):
    season = start(rule="fpl-elf-eps", epsilon=500_000)
    event = season.event()
    work("closes")
    event.refresh_from_db()
    assert [name for name in season.entries if items(name)] == [event.asked.name.lower()]


def test_a_newcomer_finds_nothing_from_before(season, event):
    season.play()
    write(season, event, "organiser", "clarification")
    join(season.tournament, account("di"), season.tournament.join_code)
    assert labels("di") == []


def test_a_suggestion_waits_for_the_organisers_until_it_is_answered(season):
    idea = suggest(season.tournament, account("ann"), title="Snow?", criteria="")
    assert (labels("organiser"), labels("bo")) == (["New suggestion"], [])
    assert "Snow?" in text_of(browser_of("organiser").get("/"))
    decline(idea, "")
    assert labels("organiser") == []


def test_marks_show_on_the_list_and_the_card_until_the_event_is_opened(season, event):
    write(season, event, "organiser", "clarification")
    ann = browser_of("ann")
    pages = [season.url, f"{season.url}forecast/"]
    ann.get(event.get_absolute_url(), headers={"Truecast-Refresh": "1"})
    assert all("New clarification" in text_of(ann.get(page)) for page in pages)
    assert "Since you last looked" in text_of(ann.get(event.get_absolute_url()))
    assert "Since you last looked" not in text_of(ann.get(event.get_absolute_url()))
    assert not any("New clarification" in text_of(ann.get(page)) for page in pages)


def test_marking_all_as_read_spares_what_came_after_the_list_was_shown(season, event):
    write(season, event, "organiser", "clarification")
    shown_at = browser_of("ann").get("/").context["shown_at"]
    edit(season, event, title="Will it pour?")
    browser_of("ann").post("/inbox/", {"until": shown_at})
    assert labels("ann") == ["Title rewritten"]


@pytest.mark.parametrize(
    ("days", "chance", "is_pointed_out"), [(8, 0.1, True), (6, 0.1, False), (8, 0.7, False)]
)
def test_a_forecast_is_pointed_out_when_old_and_far(start, days, chance, is_pointed_out):
    market = start("market", FIVE, scoring="average", live_market=True, blind_share=0)
    event = market.event(hours=30 * 24)
    market.forecast(event, **dict.fromkeys(FIVE, 0.8) | {"ann": chance})
    market.wait(days=days)
    work("prices")
    for page in ("/", f"{market.url}forecast/", event.get_absolute_url()):
        assert ("far from the price" in text_of(browser_of("ann").get(page))) == is_pointed_out


def test_no_forecast_is_pointed_out_before_the_reveal(start):
    market = start("market", FIVE, scoring="average", live_market=True, blind_share=25)
    reveal = market.tournament.ledger_at + timedelta(days=10)
    event = market.event(hours=60 * 24, reveals_at=reveal)
    market.forecast(event, **dict.fromkeys(FIVE, 0.8) | {"ann": 0.1})
    pointed_out = []
    for days in (8, 3):
        market.wait(days=days)
        work("prices")
        pointed_out.append("far from the price" in text_of(browser_of("ann").get("/")))
    assert pointed_out == [False, True]


def test_the_inbox_makes_the_same_queries_however_much_is_unread(season, start):
    def add_updates():
        season.play()
        event = season.event(hours=99)
        season.forecast(event, ann=0.5)
        edit(season, event, criteria="At one.")
        write(season, event, "organiser", "clarification")

    def count_queries():
        ann = browser_of("ann")
        ann.get("/inbox/")
        with CaptureQueriesContext(connection) as queries:
            ann.get("/inbox/")
        return len(queries)

    add_updates()
    few = count_queries()
    for number in range(3):
        add_updates()
        start(f"other-{number}").event()
    assert few == count_queries() == 14
