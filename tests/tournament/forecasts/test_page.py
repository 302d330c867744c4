"""The Forecast page, without JavaScript."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from forecasting.questions import Date, Numeric
from tests.tournament.comments.writing import write_rationale
from tests.tournament.events.test_conditions import pair
from tests.tournament.forecasts.forms import ForecastForm
from tests.tournament.season import CHOICE, CUP, PASSWORD, Api, account, browser_of, text_of
from tournament.comments.models import Comment, Kind
from tournament.comments.posting import comment
from tournament.forecasts.models import Forecast

PAGE = "/t/cup/forecast/"
WIDE = Numeric("0", "50000")


@pytest.fixture
def ann(season):
    return browser_of("ann")


def saved():
    return [(it.event.number, it.probabilities[0]) for it in Forecast.objects.order_by("pk")]


def reasons():
    return [it.text for it in Comment.objects.all()]


def test_an_untouched_card_sends_nothing(season, ann):
    season.event()
    season.event(CHOICE)
    season.event(WIDE)
    assert "Saved 1 forecast." in text_of(ForecastForm.at(ann).send(e1="70"))
    assert "Nothing had changed." in text_of(ForecastForm.at(ann).send())
    assert saved() == [(1, 0.7)]


def test_an_old_tab_leaves_a_newer_forecast_alone_and_says_so(season, ann):
    event = season.event()
    season.forecast(event, ann=0.2)
    old = ForecastForm.at(ann)
    season.forecast(event, ann=0.9)
    assert "out of date" in text_of(old.send())
    assert saved()[-1] == (1, 0.9)


def test_a_forecast_of_another_event_does_not_make_a_page_old(season, ann):
    first = season.event()
    second = season.event()
    season.forecast(second, ann=0.2)
    assert "out of date" not in text_of(
        ForecastForm.at(ann, first.get_absolute_url()).send(e1="30")
    )


def test_a_change_made_in_an_old_tab_is_saved(season, ann):
    event = season.event()
    old = ForecastForm.at(ann)
    season.forecast(event, ann=0.9)
    old.send(e1="30")
    assert saved()[-1] == (1, 0.3)


def test_a_form_sent_twice_saves_once(season, ann):
    season.event()
    form = ForecastForm.at(ann)
    assert all("Saved 1 forecast" in text_of(form.send(e1="60")) for _ in range(2))
    assert saved() == [(1, 0.6)]


def test_reloading_after_a_refusal_keeps_a_newer_forecast(season, ann):
    event = season.event()
    season.event()
    form = ForecastForm.at(ann)
    form.send(e1="60", e2="140")
    season.forecast(event, ann=0.7)
    again = form.send(e1="60", e2="140")
    assert "You have saved 70% since" in text_of(again)
    assert saved()[-1] == (1, 0.7)
    ForecastForm(ann, again).send()
    assert saved()[-1] == (1, 0.6)


def test_reloading_after_a_refusal_keeps_a_newer_reason(season, ann):
    event = season.event()
    season.forecast(event, ann=0.7)
    form = ForecastForm.at(ann)
    form.send(why={1: "Old."})
    write_rationale(event, season.entries["ann"], "New.")
    assert "another reason" in text_of(form.send(why={1: "Old."}))
    assert reasons() == ["New."]


def test_back_loads_the_page_afresh(season, ann):
    season.event()
    assert "no-store" in ann.get(PAGE)["Cache-Control"]


def test_an_event_that_closed_meanwhile_keeps_what_was_typed_and_the_rest_is_saved(season, ann):
    season.event(hours=1)
    season.event(hours=5)
    form = ForecastForm.at(ann)
    season.wait(hours=2)
    response = form.send(e1="37", e2="64")
    assert "Not saved. This event closed" in text_of(response)
    assert ForecastForm(ann, response).values(1) == ["37"]
    assert saved() == [(2, 0.64)]


@pytest.mark.parametrize(
    ("chance", "reason", "said"),
    [
        ("60", "Clouds.", "Saved 1 forecast"),
        ("61", "Clouds.", "Not saved."),
        ("60", "Sun.", "Not saved."),
    ],
)
def test_a_form_sent_again_after_the_close_says_saved_only_if_it_was(
    season, ann, chance, reason, said
):
    event = season.event()
    form = ForecastForm.at(ann)
    form.send(e1="60", why={1: "Clouds."})
    season.close(event)
    assert said in text_of(form.send(e1=chance, why={1: reason}))
    assert (saved(), reasons()) == ([(1, 0.6)], ["Clouds."])


def test_a_forecast_cannot_be_withdrawn(season, ann):
    season.forecast(season.event(), ann=0.2)
    assert "not withdrawn" in text_of(ForecastForm.at(ann).send(e1=""))


def test_a_reason_beside_a_refused_forecast_is_kept_in_its_box_and_not_stored(season, ann):
    season.event()
    response = ForecastForm.at(ann).send(e1="140", why={1: "Sure of it."})
    assert ForecastForm(ann, response).fields["e1-why"] == "Sure of it."
    assert reasons() == []


def test_a_forecast_beside_a_refused_reason_is_not_stored(season, ann):
    season.event()
    assert "null character" in text_of(ForecastForm.at(ann).send(e1="40", why={1: "a\0b"}))
    assert saved() == []


def test_a_reason_with_no_forecast_is_refused(season, ann):
    season.event()
    page = text_of(ForecastForm.at(ann).send(why={1: "Hm."}))
    assert "needs a forecast" in page
    assert "Saved 1" not in page
    assert reasons() == []


def test_a_reason_alone_is_not_reported_as_a_forecast(season, ann):
    season.forecast(season.event(), ann=0.2)
    assert "Saved 1 reason." in text_of(ForecastForm.at(ann).send(why={1: "One\r\ntwo"}))
    assert "Nothing had changed" in text_of(ForecastForm.at(ann).send())
    assert reasons() == ["One\ntwo"]


def test_a_reason_is_replaced_and_an_empty_one_removed(season, ann):
    season.event()
    ForecastForm.at(ann).send(e1="40", why={1: "One."})
    ForecastForm.at(ann).send(why={1: "Two."})
    assert reasons() == ["Two."]
    ForecastForm.at(ann).send(why={1: ""})
    assert reasons() == []


@pytest.mark.parametrize(
    ("question", "typed", "shown"),
    [
        (CHOICE, ["33", "33", "33"], "a 33%, b 33%, c 33%"),
        (CHOICE, ["70", "20", "11"], "a 70%, b 20%, c 11%"),
        (WIDE, ["900", "1,000", "1,100", "1,200", "60,000"], "1,100 (half the chance from 1,000 to 1,200)"),
        (Date("2027-01-01", "2031-01-01"), [f"2027-05-0{day}" for day in range(1, 6)], "3 May 2027 ("),
    ],
)  # fmt: skip
def test_what_was_typed_comes_back_as_typed(season, ann, question, typed, shown):
    event = season.event(question)
    assert ForecastForm(ann, ForecastForm.at(ann).send(e1=typed)).values(1) == typed
    assert shown in text_of(ann.get(event.get_absolute_url()))


def test_percentages_that_were_scaled_say_so(season, ann):
    season.event(CHOICE)
    assert "add up to 101%" in text_of(ForecastForm.at(ann).send(e1=["70", "20", "11"]))


def test_percentages_that_make_100_get_no_note(season, ann):
    season.event(CHOICE)
    assert "data-note></p>" in text_of(ForecastForm.at(ann).send(e1=["70", "20", "10"]))


def test_a_number_that_could_be_two_is_refused(season, ann):
    season.event(WIDE)
    response = ForecastForm.at(ann).send(e1=["1", "1", "1.200", "2000", "3000"])
    assert "could be 1.2 or 1200" in text_of(response)


def test_a_value_outside_the_range_is_noted_before_the_rest_are_typed(season, ann):
    season.event(WIDE)
    typed = {f"e1-{place}": value for place, value in enumerate(["", "", "60,000", "", ""])}
    note = ann.post("/t/cup/e/1/curve/", typed).json()["note"]
    assert "outside the range, 0 to 50,000" in note
    assert "score alike" in note


@pytest.mark.parametrize(("low", "keyboard"), [("0", "decimal"), ("-5", "text")])
def test_the_keyboard_suits_the_range(season, ann, low, keyboard):
    season.event(Numeric(low, "9"))
    assert f'inputmode="{keyboard}"' in text_of(ann.get(PAGE))


def test_the_page_shows_criteria_clarifications_and_progress(season, ann):
    event = season.event(criteria="By the {gauge} at <noon>.")
    season.event()
    comment(event, account("organiser"), "Snow counts.", Kind.CLARIFICATION)
    season.forecast(event, ann=0.2)
    page = text_of(ann.get(PAGE))
    for text in ("By the {gauge} at &lt;noon&gt;.", "Snow counts.", "1 of 2 answered"):
        assert text in page


def test_one_experts_card_shows_nothing_of_anothers(season, ann):
    season.event()
    ForecastForm.at(ann).send(e1="37.5", why={1: "A secret."})
    page = text_of(browser_of("bo").get(PAGE))
    assert "37.5" not in page
    assert "A secret" not in page


def test_what_was_typed_stays_text(season, ann):
    season.event()
    page = text_of(ForecastForm.at(ann).send(e1='"><b id=x>', why={1: "</textarea><b id=x>"}))
    assert "<b id=x>" not in page


def test_saving_from_an_events_page_stays_there(season, ann):
    url = season.event().get_absolute_url()
    assert ForecastForm.at(ann, url).send(e1="70").redirect_chain == [(url, 302)]
    assert saved() == [(1, 0.7)]


@pytest.mark.parametrize("events", [1, 20])
def test_loading_and_saving_take_a_fixed_number_of_queries(season, ann, events):
    typed = {f"e{season.event().number}-0": "60" for _ in range(events)}
    typed |= {name.replace("-0", "-why"): "Why not." for name in typed}
    form = ForecastForm.at(ann)
    with CaptureQueriesContext(connection) as saving:
        ann.post(PAGE, form.fields | typed)
    count = len(saving)
    with CaptureQueriesContext(connection) as loading:
        ann.get(PAGE)
    assert count <= 15  # one is PostgreSQL's lock, and four are savepoints
    assert len(loading) <= 11


class TestAnEndedSignIn:
    @pytest.fixture
    def form(self, season):
        season.event()
        client = Client(enforce_csrf_checks=True)
        client.force_login(account("ann"))
        return ForecastForm.at(client)

    def sign_in(self, client, name):
        client.get("/accounts/login/")
        token = client.cookies["csrftoken"].value
        fields = {
            "login": f"{name}@example.org",
            "password": PASSWORD,
            "csrfmiddlewaretoken": token,
        }
        assert client.post("/accounts/login/", fields).status_code == 302

    def test_what_was_typed_comes_back_after_signing_in(self, form):
        del form.client.cookies["sessionid"]
        assert "not saved yet" in text_of(form.send(e1="61", why={1: "Clouds."}))
        self.sign_in(form.client, "ann")
        restored = ForecastForm.at(form.client)
        assert saved() == []
        restored.send()
        assert (saved(), reasons()) == ([(1, 0.61)], ["Clouds."])

    def test_another_account_does_not_get_it(self, form):
        del form.client.cookies["sessionid"]
        form.send(e1="61")
        self.sign_in(form.client, "bo")
        assert ForecastForm.at(form.client).values(1) == [""]

    def test_a_stale_token_saves_nothing_and_keeps_what_was_typed(self, form):
        form.client.cookies["csrftoken"] = "a" * 32
        assert ForecastForm(form.client, form.send(e1="61")).values(1) == ["61"]
        assert saved() == []

    def test_a_form_is_never_saved_to_another_account(self, form):
        form.client.force_login(account("bo"))
        assert "another account" in text_of(form.send(e1="61"))
        assert saved() == []

    @pytest.mark.parametrize("fields", [{}, {"csrfmiddlewaretoken": "a" * 32, "owner": "2:forged"}])
    def test_a_form_from_another_site_is_refused_and_leaves_no_draft(self, form, fields):
        response = form.client.post(PAGE, fields | {"e1-0": "61"})
        assert response.status_code == 403
        assert "The form was too old" in text_of(response)
        assert (ForecastForm.at(form.client).values(1), saved()) == ([""], [])


def test_a_conditional_events_card_names_its_condition(season, ann):
    pair(season)
    assert "Counts only if" in text_of(ann.get(PAGE))


def test_an_edit_shows_on_the_page_at_once(season, ann):
    season.event(criteria="Old words.")
    ann.get(PAGE)
    Api("organiser")("patch", CUP + "events/1/", {"criteria": "New words.", "reason": "Clearer."})
    assert "New words." in text_of(ann.get(PAGE))


def test_a_page_with_no_open_event_loads_no_script_for_the_form(season, ann):
    assert "forecast.js" not in text_of(ann.get(PAGE))
    season.event()
    assert "forecast.js" in text_of(ann.get(PAGE))


def test_very_long_criteria_are_cut_with_their_tags_closed(season, ann):
    season.event(criteria=f"**{'word ' * 1500}Ending.**")
    page = text_of(ann.get(PAGE))
    assert "Read the rest of the criteria" in page
    assert "Ending." not in page
    assert page.count("<strong") == page.count("</strong>")


def test_a_bad_value_for_a_closed_event_is_refused_as_late(season, ann):
    event = season.event()
    form = ForecastForm.at(ann)
    season.close(event)
    assert "Not saved. This event closed" in text_of(form.send(e1="many"))


def test_a_card_for_a_draft_is_refused_as_no_event(season, ann):
    season.event(publish=False)
    reply = ann.post(PAGE, {"e1-0": "many"}, headers={"Accept": "application/json"})
    assert reply.json()["problems"] == {"1": "There is no such event."}


def test_a_chance_under_1_is_pointed_out(season, ann):
    season.event()
    assert "For 70%, type 70." in text_of(ForecastForm.at(ann).send(e1="0.7"))
    assert "data-note></p>" in text_of(ForecastForm.at(ann).send(e1="1"))


@pytest.mark.parametrize("page", [PAGE, "/t/cup/e/1/"])
def test_a_late_save_says_which_forecast_stands_and_a_reload_still_has_the_reason(
    season, ann, page
):
    event = season.event()
    season.forecast(event, ann=0.6)
    season.close(event)
    typed = {"e1-0": "80", "e1-why": "Clouds at last."}
    reply = ann.post(PAGE, typed, headers={"Accept": "application/json"}).json()
    assert reply["late"] == [1]
    assert "Your earlier forecast stands: 60%." in reply["problems"]["1"]
    ann.get(page, headers={"Truecast-Refresh": "1"})
    reloaded = text_of(ann.get(page))
    assert "Clouds at last." in reloaded
    assert "stands: 60%" in reloaded


class TestALiveMarket:
    LIVE = {"live_market": True, "scoring": "average"}

    def test_a_reason_is_public_only_while_its_card_says_so(self, start):
        url = start(**self.LIVE).event().get_absolute_url()
        ann = browser_of("ann")
        bo = browser_of("bo")
        ForecastForm.at(ann).send(e1="40", why={1: "Clouds."})
        old = ForecastForm.at(ann)
        form = ForecastForm.at(ann)
        assert "Clouds." not in text_of(bo.get(url))
        form.fields["e1-publish"] = "on"
        assert ForecastForm(ann, form.send()).fields["e1-publish"] == "on"
        assert "Clouds." in text_of(bo.get(url))
        old.send(why={1: "A secret."})
        assert reasons() == ["A secret."]
        assert "A secret." not in text_of(bo.get(url))

    def test_there_must_be_a_reason_to_publish(self, start):
        start(**self.LIVE).event()
        form = ForecastForm.at(browser_of("ann"))
        form.fields["e1-publish"] = "on"
        assert "Write a reason before you publish it." in text_of(form.send(e1="40"))

    def test_a_save_says_when_it_reaches_the_price(self, start):
        start(**self.LIVE).event()
        assert "in the first price" in text_of(ForecastForm.at(browser_of("ann")).send(e1="40"))

    def test_open_forecasts_are_announced_before_saving(self, start):
        start(open_forecasts=True, **self.LIVE).event()
        page = text_of(browser_of("ann").get(PAGE))
        assert "Your forecast and your reason are shown with your name" in page
        assert "sealed until" not in page


def test_an_answered_page_leads_to_the_first_page_that_is_not(season, ann, monkeypatch):
    monkeypatch.setattr("tournament.pages.forecasts.shown_events.EVENTS_PER_PAGE", 1)
    first, second, third = (season.event() for _ in range(3))
    season.forecast(first, ann=0.6)
    season.forecast(second, ann=0.6)
    assert "have not answered is on page 3" in text_of(ann.get(PAGE))
    season.forecast(third, ann=0.6)
    assert "have not answered" not in text_of(ann.get(PAGE))


def test_events_whose_blind_parts_end_together_are_folded_by_their_close(start):
    league = start(live_market=True, scoring="average", blind_share=50)
    for days in [60] * 10 + [67]:
        league.event(hours=24 * days)
    page = text_of(browser_of("ann").get(PAGE))
    assert page.count("Due Monday 11 January") == 2
    assert page.count('<details class="day" open>') == 1
    assert ">Closes 12 March</span>" in page
