import html
import re
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.utils.html import strip_tags

from forecasting.questions import Numeric
from forecasting.terms import Terms
from tests.tournament.events.steps import change, later, send
from tests.tournament.season import browser_of, text_of
from tournament.activity.differences import differences_between
from tournament.activity.models import Action
from tournament.pages.history.parts import changes_of
from tournament.resolution.closing import close_now
from tournament.tournaments.settings import change_settings
from tournament.transfer.ledger_import import import_copy

GOLDEN = Path(__file__).parents[2] / "forecasting" / "golden"


def words(markup):
    return " ".join(html.unescape(strip_tags(markup)).split())


def changes(number=1, slug="cup"):
    page = text_of(browser_of().get(f"/t/{slug}/e/{number}/"))
    return words(page.partition("<h2>Changes</h2>")[2].partition("</section>")[0])


def activity():
    return words(text_of(browser_of("organiser").get("/t/cup/manage/activity/")))


@pytest.fixture(params=[changes, activity])
def shown(request):
    return request.param


def test_an_edit_shows_each_old_and_new_value(season, shown):
    event = season.event(criteria="The gauge.", description="Unchanged.")
    change(event, title="Will it <b>pour</b>?", criteria="The radar.", reason="Clearer.")
    assert (
        "Question Will it rain? → Will it <b>pour</b>? "
        "Resolution criteria The gauge. → The radar. Clearer."
    ) in shown()
    assert "Unchanged." not in shown()


def test_an_old_value_is_found_behind_edits_that_did_not_state_it(season, shown):
    event = season.event(Numeric("0", "10"), unit="km", due=2)
    change(event, unit="miles")
    change(event, title="How far?")
    change(event, unit="", due_at=later(hours=5))
    assert "Outcome due 4 Jan 2027, 11:00 UTC → 4 Jan 2027, 14:00 UTC" in shown()
    assert "Unit miles → (empty)" in shown()


def test_an_early_close_says_when_the_close_would_have_been(season, shown):
    event = season.event()
    season.wait(minutes=10)
    close_now(event, "It rained.")
    assert "Closed early" in shown()
    assert "Closes 4 Jan 2027, 10:00 UTC → 4 Jan 2027, 09:10 UTC It rained." in shown()


def test_a_correction_is_called_one(season, shown):
    event = season.play("yes")
    assert "Resolved: Yes" in shown()
    assert "corrected" not in shown()
    season.resolve(event, "no")
    assert "Result corrected" in shown()
    assert "Result Resolved: Yes → Resolved: No" in shown()


def test_a_correction_of_the_time_alone_shows_both_times(season, shown):
    event = season.play("yes")
    season.resolve(event, "yes", known_at=event.opens_at)
    assert "Resolved: Yes → Void: Yes" in shown()
    assert "Outcome known 4 Jan 2027, 10:00 UTC → 4 Jan 2027, 09:00 UTC" in shown()


def test_a_result_after_one_was_taken_back_corrects_nothing(season, shown):
    event = season.play("yes")
    season.resolve(event, action="take_back")
    season.resolve(event, "no")
    assert "Resolved: Yes → No result" in shown()
    assert shown().count("→") == 1


def test_what_an_event_said_before_it_opened_is_not_among_its_changes(season):
    event = season.event(title="A secret plan", publish=False, opens_at=later(minutes=10))
    change(event, title="First try", publish=True)
    change(event, title="Will it rain?")
    season.wait(minutes=20)
    assert changes() == ""
    change(event, title="Will it pour?")
    assert re.findall(r"Question (.*?) →", changes()) == ["Will it rain?"]


def test_an_event_with_no_changes_costs_one_query_until_the_next_revision(
    season, django_assert_num_queries
):
    event = season.event()
    with django_assert_num_queries(1):
        assert changes_of(event) == changes_of(event) == []


def test_a_long_text_shows_only_the_sentences_that_changed():
    same = "It is the same. " * 100
    texts = ({"criteria": f"{same}Over {it} mm counts. {same}"} for it in (1, 10))
    [difference] = differences_between(*texts)
    assert (difference.before, difference.after) == (
        "… Over 1 mm counts. …",
        "… Over 10 mm counts. …",
    )


def test_an_action_on_many_events_shows_the_first_few(season):
    for _ in range(7):
        season.event()
    edit = {"title": "New?", "reason": "Why."}
    send("patch", "events/", [edit | {"event": number} for number in range(1, 8)])
    assert activity().count("Will it rain? → New?") == 5
    assert "And 2 more." in activity()


def test_actions_that_an_earlier_release_logged_get_their_records(season):
    event = season.event()
    change(event, title="Will it pour?")
    season.wait(seconds=1)
    change(event, tags=["Wet"])
    season.close(event)
    season.resolve(event, "yes")
    season.resolve(event, "no")
    logged = Action.objects.filter(what__regex="^(Edited|Resolved|Corrected)").order_by("pk")
    expected = [list(action.seqs) for action in logged.all()]
    logged.filter(what__startswith="Corrected").update(what="Resolved event 1")
    Action.objects.update(first_seq=0, record_count=0)
    import_module("tournament.activity.migrations.0003_records_of_old_actions").find_records(
        apps, None
    )
    assert [list(action.seqs) for action in logged.all()] == expected
    assert list(map(len, expected)) == [1, 0, 1, 1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("final.jsonl", "Closes 4 Jan 2027, 12:00 UTC → 4 Jan 2027, 11:30 UTC"),
        ("final.jsonl", "Resolved: No → No result"),
        ("2/amended.jsonl", "Closes 8 Jan 2027, 13:00 UTC → 12 Jan"),
    ],
)
def test_the_ledgers_of_both_releases_tell_their_changes(clock, name, expected):
    copy = import_copy((GOLDEN / name).read_bytes(), "copy", "public", [])
    told = " ".join(changes(event.number, "copy") for event in copy.events.published())
    assert expected in told


def test_a_change_of_settings_shows_each_old_and_new_value(season):
    prizes = Terms(prizes=(150_00, 50_00), unit="EUR", scoring="average")
    changed = {"visibility": "unlisted", "takes_suggestions": True, "terms": prizes}
    change_settings(season.tournament, changed)
    assert (
        "Changed the settings Who can see it Public: listed on the front page → Unlisted: anyone "
        "with the address can look Let experts suggest events No → Yes Which forecast counts The "
        "last one before the close → The average over the whole time that an event is open "
        "Unit (empty) → EUR Final prize (empty) → 150 EUR · 50 EUR The server"
    ) in activity()


def test_organisers_see_what_changed_in_a_draft(season):
    change(season.event(publish=False), question=Numeric("0", "10"), tags=["wet"])
    assert "type: binary → type: numeric, low: 0, high: 10 Tags (empty) → wet" in activity()
