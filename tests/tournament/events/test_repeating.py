from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.apps import apps

from forecasting.questions import Date
from tests.tournament.events.steps import OpenForm, send
from tests.tournament.season import CHOICE, text_of
from tournament.events.models import Event, Repetition


def repeat(expect=None, **body):
    return send("post", "events/1/repeat/", {"every": "week"} | body, expect)


def original(closes_at, **fields):
    send("post", "events/", {"title": "Shipped?", "closes_at": closes_at} | fields)


def test_a_duplicate_has_the_text_and_the_type_but_not_the_fixed_group(season):
    season.event(CHOICE, criteria="The gauge.", group="g", tags=["x"])
    copy = send("post", "events/1/duplicate/", {"closes_at": "2027-06-01T00:00:00Z"})
    assert copy["question"]["options"] == ["a", "b", "c"]
    assert [copy[it] for it in ("criteria", "tags", "group")] == ["The gauge.", ["x"], ""]


def test_the_duplicate_page_starts_from_the_original(season):
    season.event(CHOICE, criteria="The gauge.")
    OpenForm("/t/cup/e/1/duplicate/").send(title="And tomorrow?", draft="")
    copy = Event.objects.get(number=2)
    assert (copy.question, copy.criteria, copy.status) == (CHOICE, "The gauge.", "draft")


def test_weekly_copies_keep_their_local_hour_across_summer_time(season):
    original("2027-03-19T17:00:00+01:00")
    copies = repeat(until="2027-04-02", zone="Europe/Paris")
    assert [(it["title"], it["closes_at"]) for it in copies] == [
        ("Shipped? (26 Mar 2027)", "2027-03-26T16:00:00Z"),
        ("Shipped? (2 Apr 2027)", "2027-04-02T15:00:00Z"),
    ]
    season.verify()


def test_the_last_day_of_a_month_stays_the_last(season):
    original("2027-01-31T09:00:00Z", opens_at="2027-01-30T12:00:00Z")
    copies = repeat(every="month", until="2027-04-30")
    assert [it["closes_at"][5:10] for it in copies] == ["02-28", "03-31", "04-30"]


def test_the_range_of_a_date_event_moves_with_it(season):
    season.event(Date("2027-02-01", "2027-03-01"))
    assert repeat(until="2027-01-11")[0]["question"]["low"] == "2027-02-08"


def test_repeating_again_adds_only_later_copies(season):
    season.event()
    counts = [len(repeat(until=f"2027-01-{day}")) for day in (18, 18, 25)]
    assert counts == [2, 0, 1]


def test_copies_that_would_have_closed_are_skipped(season):
    season.event()
    season.wait(days=15)
    OpenForm("/t/cup/e/1/repeat/").send(until="2027-01-31")
    assert Event.objects.get(number=2).closes_at.date() == datetime(2027, 1, 25, tzinfo=UTC).date()


def test_a_repeat_that_makes_nothing_or_too_much_is_refused(season):
    season.event()
    assert "No copy would close" in repeat(400, until="2027-01-05")
    assert "1 to 1,000 events" in repeat(400, until="9999-12-31")
    assert "not a time zone" in repeat(400, until="2027-02-01", zone="../Mars")


def test_an_event_repeats_at_one_pace(season):
    season.event()
    repeat(until="2027-01-11")
    assert "already repeats every week" in repeat(400, every="month", until="2027-06-01")


def test_an_event_stored_with_the_year_9999_is_not_repeated(season):
    season.event()
    Event.objects.update(due_at=datetime(9999, 12, 31, tzinfo=UTC))
    assert "too far away" in repeat(400, until="2027-02-01")


def test_the_title_of_the_copies_has_a_limit(season):
    season.event()
    assert "501 characters in the title" in repeat(400, until="2027-02-01", title="x" * 501)


def test_closing_the_first_event_early_moves_no_copy(season):
    original("2027-01-08T17:00:00Z")
    season.wait(minutes=7)
    send("post", "events/1/close/", {"reason": "Early."})
    assert repeat(until="2027-01-15")[0]["closes_at"] == "2027-01-15T17:00:00Z"


def test_postponing_the_first_event_moves_no_later_copy(season):
    original("2027-01-08T17:00:00Z")
    repeat(until="2027-01-15")
    send("patch", "events/1/", {"closes_at": "2027-01-10T12:00:00Z", "reason": "A holiday."})
    assert repeat(until="2027-01-25")[0]["closes_at"] == "2027-01-22T17:00:00Z"


def test_a_title_that_has_a_place_for_the_date_gets_no_second_one(season):
    original("2027-03-19T17:00:00Z", title="Shipped by {date}?")
    assert repeat(until="2027-03-26")[0]["title"] == "Shipped by 26 Mar 2027?"


def delete(*numbers):
    for number in numbers:
        send("delete", f"events/{number}/")


def titles(events):
    return [it["title"] for it in events]


def test_deleted_copies_can_be_made_again_at_any_pace(season):
    season.event()
    repeat(until="2027-01-18", publish=False)
    delete(2, 3)
    assert titles(repeat(every="month", until="2027-02-10")) == ["Will it rain? (4 Feb 2027)"]


def test_a_repeat_goes_on_from_the_last_copy_left_and_keeps_its_gaps(season):
    season.event()
    repeat(until="2027-01-25", publish=False, title="Rain, {date}?")
    delete(2, 4)
    assert titles(repeat(until="2027-01-25")) == ["Rain, 25 Jan 2027?"]


def test_repeating_a_copy_goes_on_with_its_run(season):
    season.event()
    repeat(until="2027-01-18")
    form = OpenForm("/t/cup/e/2/repeat/")
    assert "It is a copy of" in text_of(form.page)
    form.send(until="2027-01-25")
    assert Event.objects.get(number__gt=3).title == "Will it rain? (25 Jan 2027)"
    assert repeat(until="2027-01-25") == []


def test_a_title_that_names_the_day_of_its_close_gets_no_second_date(season):
    original("2027-03-19T23:30:00Z", title="Shipped by 20 Mar 2027?")
    assert titles(repeat(until="2027-03-27", zone="Europe/Paris")) == ["Shipped by 27 Mar 2027?"]


@pytest.mark.parametrize("publish", [True, False])
def test_the_first_title_gets_its_date_too(season, publish):
    original("2027-03-19T23:30:00Z", title="Shipped by {date}?", publish=publish)
    repeat(until="2027-03-27", zone="Europe/Paris")
    assert Event.objects.get(number=1).title == "Shipped by 20 Mar 2027?"
    season.verify()


def test_a_closed_event_keeps_its_title_when_it_is_repeated(season):
    season.close(season.event(title="Shipped by {date}?"))
    repeat(until="2027-01-11")
    assert Event.objects.get(number=1).title == "Shipped by {date}?"


def test_the_page_says_why_a_repeat_adds_nothing(season):
    season.event()
    repeat(until="2027-01-18")
    page = OpenForm("/t/cup/e/1/repeat/").send(until="2027-01-20")
    assert "The copies already reach that day." in text_of(page)


def test_the_copies_that_an_earlier_release_counted_are_found(season, monkeypatch):
    season.event()
    repeat(until="2027-02-01", publish=False)
    delete(3, 5)
    season.event(title="Another question", hours=14 * 24)
    Repetition.objects.update(copies=[])
    monkeypatch.setattr(Repetition, "times", 4, raising=False)
    migration = import_module("tournament.events.migrations.0013_copies_of_a_repetition")
    migration.find_copies(apps, None)
    assert Repetition.objects.get().copies == [2, 0, 4, 0]
