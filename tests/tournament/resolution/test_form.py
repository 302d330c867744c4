from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.questions import Numeric
from tests.tournament.events.steps import OpenForm, change, fresh, later, send
from tests.tournament.season import browser_of, text_of
from tournament.resolution.closing import close_now

RESOLVE = "/t/cup/e/1/resolve/"


def closed_early(season):
    """At 09:06:45."""
    event = season.event()
    season.clock.move_to(timezone.now().replace(minute=6, second=45))
    close_now(event, "News is near.")
    season.wait(minutes=10)
    return event


def test_nothing_is_stored_until_the_preview_is_confirmed(season):
    event = season.event()
    season.close(event)
    form = OpenForm(RESOLVE)
    token = form.send(outcome="yes").context["token"]
    assert form.send(outcome="no", confirm=token).context["token"] != token
    assert fresh(event).status == "closed"


def test_after_an_early_close_the_form_asks_whether_the_outcome_was_known(season):
    closed_early(season)
    assert OpenForm(RESOLVE).send(outcome="yes").context["form"].has_error("timing", "required")


def test_the_form_asks_so_after_a_postponement_too(season):
    event = season.event()
    change(event, closes_at=later(days=2))
    season.wait(days=1)
    close_now(event, "News is near.")
    assert "timing" in OpenForm(RESOLVE).page.context["form"].fields


@pytest.mark.parametrize("known_at", ["", "2027-01-04T09:06"])
@pytest.mark.parametrize(("timing", "status"), [("after", "resolved"), ("before", "void")])
def test_the_answer_decides_and_not_the_seconds_of_the_close(season, timing, status, known_at):
    event = closed_early(season)
    OpenForm(RESOLVE).confirm(outcome="yes", timing=timing, known_at=known_at)
    assert fresh(event).status == status
    season.verify()


def test_a_time_that_contradicts_the_answer_is_refused(season):
    closed_early(season)
    page = OpenForm(RESOLVE).send(outcome="yes", timing="after", known_at="2027-01-04T09:03")
    assert "That time is not after the close." in text_of(page)


def test_a_correction_can_change_the_answer_alone(season):
    event = closed_early(season)
    OpenForm(RESOLVE).confirm(outcome="yes", timing="before")
    OpenForm(RESOLVE).confirm(timing="after", reason="It came later.")
    assert fresh(event).status == "resolved"


def test_the_api_scores_an_early_close_by_default(season):
    closed_early(season)
    assert send("post", "events/1/resolution/", {"outcome": "yes"})["status"] == "resolved"


def test_the_minute_that_a_page_shows_for_the_close_does_not_void(season):
    event = season.event()
    season.close(event)
    OpenForm(RESOLVE).confirm(outcome="yes", known_at=f"{event.closes_at:%Y-%m-%dT%H:%M}")
    assert fresh(event).status == "resolved"


def test_clearing_the_time_of_a_void_event_means_now(season):
    event = season.event()
    season.close(event)
    season.resolve(event, "yes", known_at=event.closes_at - timedelta(minutes=5))
    OpenForm(RESOLVE).confirm(known_at="", reason="It came later.")
    assert (fresh(event).status, event.known_at) == ("resolved", timezone.now())


def test_a_correction_that_changes_nothing_says_so(season):
    season.play()
    form = OpenForm(RESOLVE)
    assert "Nothing changed" in text_of(form.client.get(form.send(reason="Again.").url))


def test_taking_back_an_unresolved_event_says_that_there_is_no_result(season):
    season.close(season.event())
    page = browser_of("organiser").post("/t/cup/e/1/take-back/", {"reason": "Oops."}, follow=True)
    assert "no result to take back" in text_of(page)


def test_an_outcome_is_read_as_people_type_it(season):
    event = season.event(Numeric("0", "5000"))
    season.close(event)
    OpenForm(RESOLVE).confirm(outcome="1,200")
    assert fresh(event).outcome == "1200"


def test_an_outcome_may_be_typed_with_its_unit(season):
    event = season.event(Numeric("0", "5000"), unit="$")
    season.close(event)
    OpenForm(RESOLVE).confirm(outcome="$1,200")
    assert fresh(event).outcome == "1200"


def resolve_all(season, **outcomes):
    events = [season.event(), season.event(Numeric("0", "9")), season.event()]
    season.close(events[-1])
    typed = {f"{name[1:]}-outcome": outcome for name, outcome in outcomes.items()}
    page = OpenForm("/t/cup/manage/events/resolve/?all").send(**typed)
    return page, [fresh(event).outcome for event in events]


def test_one_page_resolves_many_and_leaves_the_blank_ones(season):
    assert resolve_all(season, e1="no", e2="3")[1] == ["no", "3", ""]


def test_one_bad_outcome_is_shown_in_place_and_nothing_is_stored(season):
    page, outcomes = resolve_all(season, e1="no", e2="many")
    assert "“many” is not a number" in page.context["form"].outcomes[1].errors["outcome"][0]
    assert outcomes == [""] * 3


def test_an_outcome_for_an_event_resolved_meanwhile_is_not_dropped_unsaid(season):
    event = season.event()
    season.close(event)
    form = OpenForm("/t/cup/manage/events/resolve/?all")
    season.resolve(event, "yes")
    assert "got a result while" in text_of(form.send(**{"1-outcome": "no"}))


def test_resolving_many_asks_once_about_early_closes(season):
    event = closed_early(season)
    form = OpenForm("/t/cup/manage/events/resolve/?all")
    page = form.send(**{"1-outcome": "no"})
    assert "Confirm this, or resolve" in text_of(page)
    assert fresh(event).status == "closed"
    form.send(**{"1-outcome": "no", "in_time": "on"})
    assert fresh(event).status == "resolved"
