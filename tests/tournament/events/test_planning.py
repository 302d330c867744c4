from datetime import UTC, datetime, timedelta

import pytest

from forecasting.questions import Binary, MultipleChoice, Numeric
from forecasting.receipts.records import Condition
from tests.tournament.events.steps import MONEY, change, fresh, last_record, later, refused, send
from tests.tournament.season import account, browser_of, text_of, work
from tournament.entries.admission import join
from tournament.entries.entering import exclude
from tournament.events.models import Event
from tournament.events.planning import delete_drafts
from tournament.events.plans import DETAILS, Plan, fill, plan_of

BANDIT = {"rule": "fpl-elf-eps", "planned_events": 10}


def test_every_field_of_a_plan_is_stored_and_shown(season):
    when = later(days=1)
    plan = Plan(
        title="Rain?",
        question=Numeric("0", "5"),
        closes_at=when,
        due_at=when,
        tags=["A", "a"],
        condition=Condition(event=7, outcome="no"),
    )
    assert plan_of(fill(Event(), plan)) == plan
    assert DETAILS.keys() <= send("get", f"events/{season.event().number}/").keys()


def test_anything_may_change_before_the_opening(season):
    event = season.event(opens_at=later(minutes=5))
    change(event, question=Numeric("0", "5"), reason="")
    assert (fresh(event).kind, event.status) == ("numeric", "scheduled")
    season.verify()


@pytest.mark.parametrize(
    "frozen",
    [{"question": Numeric("0", "6")}, {"unit": "km"}, {"group": "g"}, {"opens_at": None}],
)
def test_what_scores_depend_on_freezes_at_the_opening(start, frozen):
    with refused("froze when it opened"):
        change(start(**MONEY).event(), **frozen)


def test_an_edit_of_an_open_event_needs_a_reason(season):
    with refused("reason is missing"):
        change(season.event(), title="Other", reason="")


def test_the_reason_for_an_edit_is_public(season):
    event = season.event()
    change(event, title="Other", reason="A typo.")
    assert "A typo." in text_of(browser_of().get(event.get_absolute_url()))


def test_a_change_of_tags_needs_no_reason_and_no_record(season):
    event = season.event()
    head = season.tournament.ledger_head
    change(event, tags=["Sport"], reason="")
    assert (fresh(event).tags, season.tournament.ledger_head) == (["sport"], head)


def test_an_open_event_cannot_be_withdrawn(season):
    with refused("cannot be withdrawn"):
        change(season.event(), publish=False)


def test_withdrawing_the_only_event_unsets_the_start(season):
    change(season.event(opens_at=later(minutes=5)), publish=False)
    assert season.tournament.starts_at is None


def test_a_draft_whose_close_has_passed_is_not_published(season):
    draft = season.event(publish=False)
    season.clock.move_to(draft.closes_at)
    with refused("close is in the past"):
        change(draft, publish=True)


def test_a_draft_whose_close_has_passed_can_still_be_edited(season):
    draft = season.event(publish=False)
    season.wait(hours=2)
    change(draft, title="Other")
    assert fresh(draft).title == "Other"


@pytest.mark.parametrize("scoring", ["final", "average"])
def test_the_text_of_a_closed_event_can_be_mended(start, scoring):
    event = start(scoring=scoring).play()
    change(event, title="Other")
    assert fresh(event).title == "Other"


def test_an_event_is_closed_at_the_instant_of_its_close(season):
    event = season.event()
    assert event.status_at(event.closes_at) == "closed"
    assert season.tournament.events.with_status("closed", at=event.closes_at).exists()


def test_an_unsealed_event_stays_closed_if_the_clock_steps_back(season):
    event = season.event()
    season.close(event)
    assert event.status_at(event.closes_at - timedelta(minutes=1)) == "closed"


def test_a_change_keeps_what_another_changed_meanwhile(season):
    event = season.event()
    stale = Event.objects.get(pk=event.pk)
    change(event, criteria="The gauge decides.")
    change(stale, title="Other")
    assert (fresh(event).title, event.criteria) == ("Other", "The gauge decides.")


def test_only_a_draft_can_be_deleted(season):
    with refused("Only a draft"):
        delete_drafts(season.tournament, [season.event(publish=False), season.event()])
    assert season.tournament.events.count() == 2


def test_the_close_of_a_closed_event_cannot_move(season):
    event = season.event(due=99)
    season.wait(hours=2)
    with refused("Closing cannot be undone"):
        change(event, closes_at=later(hours=1))


def test_a_close_cannot_move_into_the_past(season):
    event = season.event()
    season.wait(minutes=30)
    with refused("close is in the past"):
        change(event, closes_at=later(minutes=-10))


def test_the_default_due_date_moves_with_a_postponed_close_in_public(season):
    event = season.event()
    close = later(days=7)
    send("patch", "events/1/", {"closes_at": close.isoformat(), "reason": "Postponed."})
    assert fresh(event).due_at == last_record(season).due_at == close
    season.close(event)
    assert season.verify().draws == 1


def test_a_due_date_beyond_the_new_close_stays(season):
    event = season.event(due=99)
    due = event.due_at
    change(event, closes_at=later(hours=5))
    assert fresh(event).due_at == due


def test_a_due_date_may_move_as_far_as_the_close(season):
    event = season.event(due=99)
    day = timedelta(days=1)
    change(event, closes_at=event.closes_at + day, due_at=event.due_at + day)
    season.verify()


@pytest.mark.parametrize(("close", "due"), [(0, 1), (1, 2), (1, -1)])
def test_with_money_a_due_date_moves_in_no_other_way(start, close, due):
    event = start(**MONEY).event(due=99)
    hour = timedelta(hours=1)
    with refused("due date froze"):
        change(event, closes_at=event.closes_at + close * hour, due_at=event.due_at + due * hour)


def test_with_money_and_no_price_an_averaged_close_cannot_pass_the_first(start):
    with refused("cannot move past"):
        change(start(scoring="average", **MONEY).event(), closes_at=later(hours=2))


def opened_group(season):
    """Gives a member that is still scheduled."""
    member = season.event(group="g", hours=9, opens_at=later(hours=5))
    season.event(group="g")
    return member


def test_with_money_no_event_joins_a_group_that_has_opened(start):
    season = start(**MONEY)
    season.event(group="g")
    with refused("were fixed when its first event opened"):
        season.event(group="g")


def test_a_scheduled_member_of_an_opened_group_can_be_edited(season):
    change(opened_group(season), title="Other", closes_at=later(hours=20))
    assert last_record(season).title == "Other"
    season.verify()


@pytest.mark.parametrize("leaving", [{"publish": False}, {"group": ""}])
def test_a_scheduled_member_cannot_leave_an_opened_group(start, leaving):
    with refused("another event of its group opened"):
        change(opened_group(start(**MONEY)), **leaving)


def test_a_scheduled_member_of_an_opened_group_can_be_annulled(season):
    member = opened_group(season)
    season.resolve(member, action="annul")
    season.close(member)
    assert member.status == "annulled"
    season.verify()


@pytest.mark.parametrize("delay", [None, timedelta(minutes=30)])
def test_no_bandit_event_is_published_on_an_empty_line_up(start, delay):
    season = start(experts=[], **BANDIT)
    with refused("nobody is on it yet"):
        season.event(opens_at=delay and later() + delay)


def test_scheduled_bandit_events_are_withdrawn_if_the_line_up_empties(start):
    season = start(experts=["ann"], **BANDIT)
    event = season.event(opens_at=later(minutes=30))
    work("line_ups")
    assert fresh(event).status == "scheduled"
    exclude(season.tournament, 1, "A duplicate.")
    work("line_ups")
    assert (fresh(event).status, season.tournament.starts_at) == ("draft", None)


def test_opening_a_bandit_tournament_does_not_shut_out_applicants(start):
    season = start(**BANDIT)
    with_an_applicant(season)
    with refused("1 who asked to join would be shut out"):
        season.event()


@pytest.mark.parametrize(
    ("times", "words"),
    [
        ({"closes_at": "2026-01-01T00:00:00Z"}, "The close is in the past."),
        ({"opens_at": "2027-06-02T00:00:00Z"}, "The close must come after the opening."),
        ({"opens_at": "2027-06-01T00:00:00Z"}, "The close must come after the opening."),
        ({"due_at": "2027-05-01T00:00:00Z"}, "The due date cannot come before the close."),
        ({"due_at": "9999-01-01T00:00:00Z"}, "The year 9999 is out of range."),
        ({"closes_at": "9999-12-31T23:59:00-05:00"}, "The year 9999 is out of range."),
        ({"opens_at": "0001-01-01T00:00:00+05:00"}, "The year 1 is out of range."),
    ],
)
def test_impossible_times_are_refused(season, times, words):
    body = {"title": "Rain?", "closes_at": "2027-06-01T00:00:00Z"} | times
    assert send("post", "events/", body, 400) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ({"title": " "}, "The title is missing"),
        ({"title": "x" * 501}, "501 characters in the title"),
        ({"unit": "x" * 41}, "41 characters in the unit"),
        ({"tags": ["x" * 501]}, "501 characters in the tags"),
    ],
)
def test_texts_have_limits(season, text, words):
    with refused(words):
        season.event(Binary(), **text)


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ({"type": "numeric", "low": "0.0", "high": "1e3", "log": True}, ("0", "1000")),
        ({"type": "discrete", "low": "0", "high": "12"}, ("0", "12")),
    ],
)
def test_the_api_takes_whole_numbers_and_a_log_scale_from_zero(season, sent, stored):
    body = {"title": "How many?", "closes_at": "2027-06-01T00:00:00+02:00", "question": sent}
    shown = send("post", "events/", body)
    assert (shown["question"]["low"], shown["question"]["high"]) == stored
    assert Event.objects.get().closes_at == datetime(2027, 5, 31, 22, tzinfo=UTC)


def test_a_stored_draft_is_published_with_the_one_spelling_of_its_range(season):
    draft = season.event(publish=False)
    draft.question = Numeric("0.0", "1e3")
    draft.save()
    change(draft, publish=True)
    assert last_record(season).question == Numeric("0", "1000")


def test_an_option_has_a_limit(season):
    with refused("201 characters in the options"):
        season.event(MultipleChoice(("a", "x" * 201)))


def test_an_opening_in_the_past_means_now(season):
    asked = later()
    assert season.event(opens_at=later(days=-1)).opens_at > asked


def test_a_full_tournament_takes_no_more_events(season, monkeypatch):
    monkeypatch.setattr("forecasting.limits.EVENTS", 1)
    season.event()
    with refused("at most 1 events"):
        season.event()


def test_bandit_mode_takes_no_group(start):
    with refused("no groups"):
        start(**BANDIT).event(group="g")


def with_an_applicant(season):
    send("patch", "", {"admission": "approval"})
    join(season.tournament, account("dee"))


def test_applicants_do_not_stop_a_scheduled_opening_but_stop_an_earlier_one(start):
    season = start(**BANDIT)
    with_an_applicant(season)
    season.event(opens_at=later(minutes=30))
    with refused("would be shut out"):
        season.event()


def test_applicants_stop_nothing_once_the_line_up_is_fixed(start):
    season = start(**BANDIT)
    with_an_applicant(season)
    season.event(opens_at=later(minutes=30))
    season.wait(minutes=31)
    assert season.event().status == "open"


def test_a_scheduled_member_of_an_opened_group_cannot_be_resolved(season):
    with refused("has not opened"):
        season.resolve(opened_group(season), "yes")
