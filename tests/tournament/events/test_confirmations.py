"""A confirmation says all that will happen, and the message afterwards what did."""

from datetime import timedelta

import pytest

from forecasting.receipts.records import Condition
from tests.tournament.events.steps import fresh, later
from tests.tournament.events.test_two_organisers import WHY, form_at, ticked
from tests.tournament.season import text_of
from tournament.entries.models import Invite


def said(response):
    assert response.status_code == 302, text_of(response)
    page = response.client.get(response.url)
    return " ".join(str(message) for message in page.context["messages"])


def branches(season, **plan):
    """A deciding event, one for yes and one for no. The two stay open for longer."""
    deciding = season.event(publish=False, title="Vote?", **plan)
    return deciding, *(
        season.event(publish=False, hours=9, title=f"If {it}?", condition=Condition(1, it), **plan)
        for it in ("yes", "no")
    )


@pytest.fixture
def decidable(season):
    events = branches(season)
    ticked("publish").send()
    season.close(fresh(events[0]))
    return [fresh(event) for event in events]


@pytest.mark.parametrize("path", ["manage/events/publish/?event=2", "e/2/edit/"])
def test_publishing_a_conditional_draft_names_the_others_that_open(season, path):
    branches(season)
    form = form_at(path)
    for other in ("Event 1, “Vote?”,", "Event 3, “If no?”,"):
        assert f"{other} is tied by a condition, so it is published too." in text_of(form.page)
    assert "edit" in path or "<h1>Publish 3 events</h1>" in text_of(form.page)
    opened = "1 and 3" if "edit" in path else "1, 2 and 3"
    assert said(form.send()).endswith(
        f"Opened events {opened}. The rules and prizes are now frozen."
    )


def test_a_branch_that_was_written_since_the_confirmation_is_not_published_unasked(season):
    deciding = season.event(publish=False)
    form = ticked("publish")
    season.event(publish=False, condition=Condition(1, "yes"))
    assert "Nothing was saved" in text_of(form.send())
    assert fresh(deciding).status == "draft"


def test_withdrawing_a_deciding_event_names_its_branches(season):
    branches(season, opens_at=later(minutes=30))
    assert said(ticked("publish").send()) == "Scheduled events 1, 2 and 3."
    form = ticked("withdraw", "event=1")
    assert text_of(form.page).count("so it is withdrawn too") == 2
    assert said(form.send()) == "Withdrew events 1, 2 and 3."


@pytest.mark.parametrize("name", ["", "Vote"])
def test_ungrouping_events_that_a_condition_ties_is_refused(season, name):
    events = branches(season, group=name)
    before = [fresh(it).group for it in events]
    assert "A condition keeps events 1, 2 and 3 in a group" in text_of(ticked("group").send())
    assert [fresh(it).group for it in events] == before


def test_grouping_one_of_them_names_the_others(season):
    branches(season)
    form = ticked("group", "event=1")
    assert text_of(form.page).count("so they stay in one group") == 2
    assert said(form.send(group="Vote")) == "Changed the group of events 1, 2 and 3."


def test_an_action_that_changes_nothing_says_so(season):
    season.event(tags=["old"])
    assert said(ticked("tag").send(add="old")) == "Nothing changed."


def test_resolving_a_deciding_event_says_that_the_other_branch_closes(season, decidable):
    form = form_at("e/1/resolve/")
    preview = form.send(outcome="yes")
    assert preview.context["also"] == [
        "Event 3, “If no?”, is annulled, and closes now for good, because its condition is not met."
    ]
    assert preview.context["also"][0] in text_of(preview)
    done = form.send(confirm=preview.context["token"])
    assert said(done) == "Resolved event 1. Closed event 3. Annulled event 3."


def test_resolving_on_one_page_says_so_too(season, decidable):
    form = ticked("resolve")
    assert "Unless the outcome is “no”: Event 3, “If no?”, is annulled, and closes" in text_of(
        form.page
    )
    assert said(form.send(**{"1-outcome": "yes"})).endswith("Closed event 3. Annulled event 3.")


def test_a_correction_says_which_branch_comes_back_and_which_loses_its_result(season, decidable):
    deciding, if_yes, _ = decidable
    season.resolve(deciding, "yes")
    season.close(if_yes)
    season.resolve(if_yes, "no")
    form = form_at("e/1/resolve/")
    preview = form.send(outcome="no", **WHY)
    assert "“If yes?”, is annulled, and loses its result (Resolved: No)" in text_of(preview)
    assert "“If no?”, is no longer annulled. It stays closed" in text_of(preview)
    assert said(form.send(confirm=preview.context["token"])) == (
        "Corrected the result of event 1. Annulled event 2. Took back the result of event 3."
    )


def test_a_branch_that_is_resolved_first_is_said_to_wait(season, decidable):
    season.close(decidable[1])
    preview = form_at("e/2/resolve/").send(outcome="yes")
    assert "It counts only once event 1 has met its condition." in text_of(preview)


@pytest.mark.parametrize("path", ["manage/events/annul/?event=1", "e/1/ask-again/"])
def test_annulling_a_deciding_event_names_its_branches(season, decidable, path):
    form = form_at(path)
    assert text_of(form.page).count("so it is annulled, and closes now for good.") == 2
    assert "Closed events 2 and 3." in said(form.send(closes_at="2027-02-01T12:00", **WHY))


def test_moving_the_close_of_all_events_leaves_out_one_that_has_closed(season):
    closed, still_open = season.event(), season.event(hours=5, due=500)
    season.close(closed)
    form, before = ticked("move-close"), still_open.closes_at
    assert "<h1>Move the close of 1 event</h1>" in text_of(form.page)
    assert "A past close cannot be moved, so this leaves out event 1." in text_of(form.page)
    assert said(form.send(days=1, **WHY)) == "Left out event 1. Moved the close of event 2."
    assert fresh(still_open).closes_at == before + timedelta(days=1)


def test_a_confirmation_with_nothing_to_do_says_why_and_has_no_button(season):
    season.event()
    page = text_of(ticked("delete").page)
    assert "Only a draft can be deleted" in page
    assert "Delete them" not in page


def test_bandit_mode_says_who_was_invited_and_is_shut_out(start):
    season = start(rule="fpl-elf-eps", planned_events=5)
    Invite.objects.create(tournament=season.tournament, name="Di")
    season.event(publish=False)
    form = ticked("publish")
    assert "Invited, and not joined: Di." in text_of(form.page)
    assert said(form.send()).endswith("left off it. Invited, and not joined: Di.")
