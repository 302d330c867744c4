import re
from datetime import UTC, datetime

import pytest

from forecasting.questions import Discrete, Numeric
from tests.support.browser_forms import BrowserForm
from tests.tournament.events.steps import OpenForm, change, fresh, later
from tests.tournament.season import browser_of, text_of
from tournament.events.models import Event
from tournament.events.plans import plan_of

NEW = "/t/cup/manage/events/new/"
EDIT = "/t/cup/e/1/edit/"


def write(**typed):
    form = {"title": "Rain?", "kind": "binary", "closes_at": "2027-07-01T17:00", "zone": "UTC"}
    return browser_of("organiser").post(NEW, form | {"due_at": "2028-01-01T00:00"} | typed)


def test_a_time_takes_the_offset_of_its_own_date(season):
    write(zone="America/New_York")
    assert Event.objects.get().closes_at == datetime(2027, 7, 1, 21, tzinfo=UTC)


def test_a_time_that_the_clocks_skip_is_refused(season):
    assert "may not exist" in text_of(write(closes_at="2027-03-14T02:30", zone="America/New_York"))


def test_the_year_9999_is_refused(season):
    page = write(due_at="9999-12-31T23:59", zone="America/New_York")
    assert "The year 9999 is out of range." in text_of(page)


def test_an_event_stored_with_the_year_9999_can_be_read_and_edited(season):
    event = season.event()
    Event.objects.update(due_at=datetime(9999, 12, 31, 23, 59, tzinfo=UTC))
    client = browser_of("organiser")
    client.cookies["zone"] = "Asia/Tokyo"
    for page in (
        "",
        "e/1/",
        "e/1/edit/",
        "manage/",
        "manage/events/",
        "e/1/duplicate/",
        "e/1/repeat/",
    ):
        assert client.get(season.url + page).status_code == 200
    OpenForm(EDIT).send(
        title="Other", reason="A typo.", zone="Asia/Tokyo", closes_at="2027-02-01T09:00"
    )
    assert fresh(event).title == "Other"


@pytest.mark.parametrize(
    ("typed", "question"),
    [
        ({"kind": "numeric", "high": "50,000", "log": "on"}, Numeric("0", "50000", True)),
        ({"kind": "discrete", "high": "12", "log": "on"}, Discrete("0", "12")),
    ],
)
def test_the_form_takes_whole_numbers_and_a_log_scale_from_zero(season, typed, question):
    write(low="0", **typed)
    assert Event.objects.get().question == question


def test_fields_that_the_type_hides_are_neither_kept_nor_faulted(season):
    write(unit="km", low="x")
    write(unit="x" * 50)
    assert [event.unit for event in Event.objects.all()] == ["", ""]


def test_an_error_in_a_folded_field_unfolds_it(season):
    page = write(group="x" * 101)
    assert "101" in page.context["form"].errors["group"][0]
    assert '<details class="more" open' in text_of(page)


@pytest.mark.parametrize("url", [NEW, EDIT, "/t/cup/e/1/repeat/"])
def test_the_button_that_enter_presses_does_not_publish(season, url):
    season.event(publish=False)
    form = text_of(OpenForm(url).page).partition("<main")[2]
    assert "draft" in re.search(r"<button.*?</button>", form)[0].partition(">")[2]


def test_editing_a_draft_leaves_it_a_draft(season):
    event = season.event(publish=False)
    OpenForm(EDIT).send(tags="sport", keep="")
    assert (fresh(event).status, event.tags) == ("draft", ["sport"])


def test_deleting_a_draft_asks_first(season):
    season.event(publish=False)
    assert "cannot be undone" in text_of(browser_of("organiser").get("/t/cup/e/1/delete/"))
    assert Event.objects.exists()


def test_an_untouched_form_changes_nothing(season):
    event = season.event(
        Numeric("0.125", "1200"), opens_at=later(minutes=5), description="A\r\nB\n", tags=["x"]
    )
    before = plan_of(event)
    head = season.tournament.ledger_head
    assert OpenForm(EDIT).send(keep="").status_code == 302
    assert (plan_of(fresh(event)), season.tournament.ledger_head) == (before, head)


def test_an_older_form_keeps_a_newer_close_and_criteria(season):
    event = season.event()
    older = OpenForm(EDIT)
    change(event, closes_at=later(days=3), criteria="The gauge decides.")
    newer = plan_of(event)
    older.send(title="Other", reason="A typo.", keep="")
    assert vars(plan_of(fresh(event))) == vars(newer) | {"title": "Other"}


def test_an_older_form_overwrites_a_newer_change_only_once_it_has_said_so(season):
    event = season.event()
    older = OpenForm(EDIT)
    mine = {"criteria": "Mine.", "reason": "Clearer.", "keep": ""}
    change(event, criteria="Theirs.")
    assert "changed while your form was open" in text_of(older.send(**mine))
    assert fresh(event).criteria == "Theirs."
    older.send(**mine)
    assert fresh(event).criteria == "Mine."


def test_an_older_form_does_not_withdraw_an_event_published_since(season):
    event = season.event(publish=False, opens_at=later(minutes=30))
    older = OpenForm(EDIT)
    change(event, publish=True)
    older.send(title="Other", keep="")
    assert (fresh(event).status, event.title) == ("scheduled", "Other")


def test_editing_an_event_that_opened_meanwhile_names_what_froze(season):
    event = season.event(Numeric("0", "5"), opens_at=later(minutes=5))
    form = OpenForm(EDIT)
    season.wait(minutes=6)
    assert "froze when it opened" in text_of(form.send(high="9", title="Other", keep=""))
    assert fresh(event).title == "Will it rain?"


def test_editing_an_event_that_opened_meanwhile_asks_for_a_reason(season):
    event = season.event(opens_at=later(minutes=5))
    form = OpenForm(EDIT)
    season.wait(minutes=6)
    assert "The reason is missing" in text_of(form.send(title="Other", keep=""))
    form.send(title="Other", reason="A typo.", keep="")
    assert fresh(event).title == "Other"


def test_the_form_shows_the_prizes_until_they_freeze(start):
    season = start(unit="EUR", prizes=(300_00, 200_00))
    assert "300 EUR" in text_of(OpenForm(NEW).page)
    season.event()
    assert "300 EUR" not in text_of(OpenForm(NEW).page)


def test_a_form_whose_record_of_the_event_cannot_be_read_is_refused(season):
    season.event()
    assert "too old" in text_of(OpenForm(EDIT).send(shown="e30", keep=""))


@pytest.mark.parametrize("hour", [0, 1])
def test_an_event_that_closes_in_the_hour_that_clocks_repeat_can_be_edited(season, hour):
    event, close = season.event(), datetime(2027, 10, 31, hour, 30, tzinfo=UTC)
    change(event, closes_at=close)
    client = browser_of("organiser")
    client.cookies["zone"] = "Europe/Paris"
    BrowserForm(client, EDIT).send(title="Other", reason="A typo.", keep="")
    assert (fresh(event).title, event.closes_at) == ("Other", close)
