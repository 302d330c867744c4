"""One organiser has a form open while another acts."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.browser_forms import BrowserForm
from tests.tournament.events.steps import change, fresh, later
from tests.tournament.season import CHOICE, browser_of, text_of
from tournament.amendments.options import add_options
from tournament.events import ordering
from tournament.events.models import Event
from tournament.events.planning import delete_drafts
from tournament.pages.formatting import day_and_time
from tournament.pages.manage.amending import AgainForm
from tournament.pages.manage.decision_form import DecisionForm, OutcomesForm
from tournament.pages.manage.event_form import EditForm
from tournament.pages.manage.many_forms import Annulling

WHY = {"reason": "A reason."}


def form_at(path):
    return BrowserForm(browser_of("organiser"), f"/t/cup/{path}")


def ticked(action, query="all"):
    return form_at(f"manage/events/{action}/?{query}")


def changed(page):
    """Each fact as it was shown and as it is now, which the page must say."""
    facts = page.context["form"].changed_facts
    assert "Nothing was saved" in text_of(page)
    assert all(f"Now:</strong> {it.now or '(empty)'}" in text_of(page) for it in facts)
    return [it[1:] for it in facts]


def confirmed(form, **typed):
    return form.send(confirm=form.send(**typed).context["token"])


@pytest.fixture
def closed(season):
    event = season.event()
    season.forecast(event, ann=0.9)
    season.close(event)
    return event


def test_moving_the_close_does_not_put_a_postponed_event_back_unasked(season):
    event = season.event()
    form, before = ticked("move-close"), event.closes_at
    change(event, closes_at=later(days=30))
    page = form.send(closes_at="2027-01-10T12:00", **WHY)
    assert changed(page) == [(day_and_time(before), day_and_time(later(days=30)))]
    assert fresh(event).closes_at == later(days=30)
    form.send()
    assert fresh(event).closes_at == datetime(2027, 1, 10, 12, tzinfo=UTC)


def test_two_who_move_a_close_by_seven_days_do_not_move_it_by_fourteen(season):
    event = season.event()
    first, second, before = ticked("move-close"), ticked("move-close"), event.closes_at
    first.send(days=7, **WHY)
    assert changed(second.send(days=7, **WHY))
    assert fresh(event).closes_at == before + timedelta(days=7)


def test_an_edit_of_the_close_asks_about_a_later_close(season):
    event = season.event()
    form = form_at("e/1/edit/")
    change(event, closes_at=later(days=30))
    page = form.send(closes_at="2027-01-10T12:00", title="Mine", keep="", **WHY)
    [clash] = page.context["form"].clashes
    assert clash[:3] == ("Closes", "2027-02-03 09:00", "2027-01-10 12:00")
    form.send(keep="", **{clash.answer: "stored"})
    assert (fresh(event).closes_at, event.title) == (later(days=30), "Mine")


@pytest.mark.parametrize("path", ["e/1/close/", "manage/events/close/?all"])
def test_closing_asks_about_a_later_close(season, path):
    event = season.event()
    form = form_at(path)
    change(event, closes_at=later(days=30))
    assert changed(form.send(**WHY))
    assert fresh(event).status == "open"
    form.send()
    assert fresh(event).is_unsealed


@pytest.mark.parametrize("path", ["e/1/annul/", "manage/events/annul/?all", "e/1/ask-again/"])
def test_annulling_or_asking_again_does_not_wipe_a_fresh_result(season, closed, path):
    form = form_at(path)
    season.resolve(closed, "yes")
    page = form.send(closes_at="2027-02-01T12:00", **WHY)
    assert changed(page) == [("No result", "Resolved: Yes")]
    assert (fresh(closed).status, Event.objects.count()) == ("resolved", 1)
    confirmed(form) if path == "e/1/annul/" else form.send()
    assert fresh(closed).status == "annulled"


def test_taking_back_asks_about_a_result_that_was_corrected(season, closed):
    season.resolve(closed, "yes")
    form = form_at("e/1/take-back/")
    season.resolve(closed, "no")
    assert changed(form.send(**WHY)) == [("Resolved: Yes", "Resolved: No")]


def test_a_correction_of_the_time_does_not_put_back_the_old_outcome(season, closed):
    season.resolve(closed, "yes")
    form = form_at("e/1/resolve/")
    season.wait(hours=2)
    season.resolve(closed, "no")
    confirmed(form, known_at="2027-01-04T11:00", **WHY)
    assert (fresh(closed).outcome, closed.known_at.hour) == ("no", 11)


def test_two_different_outcomes_are_both_shown(season, closed):
    form = form_at("e/1/resolve/")
    season.resolve(closed, "no")
    [clash] = form.send(outcome="yes").context["form"].clashes
    assert (clash.stored, clash.typed, fresh(closed).outcome) == ("No", "Yes", "no")


def test_grouping_does_not_replace_a_group_unasked(season):
    event = season.event(publish=False)
    form = ticked("group")
    change(event, group="Theirs")
    assert changed(form.send(group="Mine")) == [("", "Theirs")]
    assert fresh(event).group == "Theirs"
    form.send()
    assert fresh(event).group == "Mine"


def test_adding_options_shows_those_that_were_added_meanwhile(season):
    event = season.event(CHOICE)
    form = form_at("e/1/options/")
    add_options(event, ["d"], "c", "A reason.")
    [(before, now)] = changed(form.send(options="e", **WHY, **{"from": "c"}))
    assert ("d" in before, "d" in now, "e" in fresh(event).question.options) == (False, True, False)
    form.send()
    assert set(fresh(event).question.options) == set("abcde")


def test_tagging_keeps_the_tags_that_were_added_meanwhile(season):
    event = season.event()
    form = ticked("tag")
    change(event, tags=["theirs"])
    form.send(add="mine")
    assert fresh(event).tags == ["theirs", "mine"]


def test_reordering_asks_about_an_event_that_was_moved(season):
    events = [season.event() for _ in range(3)]
    form = ticked("move", "event=3")
    ordering.move_events(season.tournament, events[2:], None)
    assert changed(form.send(after=1)) == [("After event 2", "First")]


@pytest.mark.parametrize("path", ["e/1/delete/", "manage/events/delete/?all", "manage/delete/"])
def test_deleting_asks_about_work_that_was_done_meanwhile(season, path):
    event = season.event(publish=False)
    form = form_at(path)
    change(event, criteria="An hour's work.")
    season.event(publish=False)
    assert changed(form.send())
    assert Event.objects.count() == 2


def test_a_draft_that_someone_deleted_can_be_saved_as_a_new_event(season):
    event = season.event(publish=False)
    form = form_at("e/1/edit/")
    delete_drafts(season.tournament, [event])
    page = text_of(form.send(criteria="An hour's work.", keep=""))
    assert "Someone deleted this draft" in page
    form.url = "/t/cup/manage/events/new/"
    assert f'action="{form.url}"' in page
    form.send(draft="")
    assert (Event.objects.get().criteria, Event.objects.get().status) == (
        "An hour's work.",
        "draft",
    )


@pytest.mark.parametrize(
    ("kind", "path", "typed"),
    [
        (Annulling, "manage/events/annul/?all", WHY),
        (AgainForm, "e/1/ask-again/", {"closes_at": "2027-02-01T12:00", **WHY}),
        (DecisionForm, "e/1/annul/", WHY),
        (OutcomesForm, "manage/events/resolve/?all", {"1-outcome": "no"}),
    ],
)
def test_a_result_given_after_the_form_s_check_is_kept(
    season, closed, monkeypatch, kind, path, typed
):
    form = form_at(path)
    if kind is DecisionForm:
        typed = typed | {"confirm": form.send(**typed).context["token"]}

    def check_and_be_overtaken(self, check=kind.full_clean):
        check(self)
        monkeypatch.undo()
        season.resolve(Event.objects.get(), "yes")

    monkeypatch.setattr(kind, "full_clean", check_and_be_overtaken)
    assert "at the same moment" in text_of(form.send(**typed))
    assert "while your form was open" in text_of(form.send(**typed))
    assert fresh(closed).outcome == "yes"


def test_an_edit_made_after_the_form_s_check_is_kept(season, monkeypatch):
    event = season.event(publish=False)
    form = form_at("e/1/edit/")

    def check_and_be_overtaken(self, check=EditForm.full_clean):
        check(self)
        monkeypatch.undo()
        change(event, title="Theirs")

    monkeypatch.setattr(EditForm, "full_clean", check_and_be_overtaken)
    assert "at the same moment" in text_of(form.send(title="Mine", keep=""))
    assert [it.stored for it in form.send(keep="").context["form"].clashes] == ["Theirs"]
    assert fresh(event).title == "Theirs"
