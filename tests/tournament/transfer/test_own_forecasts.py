import csv
import io

import pytest

from forecasting.questions import MultipleChoice, Numeric
from tests.tournament.season import browser_of, client_of, text_of
from tests.tournament.transfer.uploads import file_of
from tournament.forecasts.models import Forecast

UPLOAD = "/t/cup/forecasts/upload/"


@pytest.fixture
def events(season):
    return [
        season.event(each)
        for each in (None, MultipleChoice(("Red", "=Blue")), Numeric("0", "2000"))
    ]


def send(content, **form):
    return text_of(browser_of("ann").post(UPLOAD, {"file": file_of(content), **form}, follow=True))


def saved():
    return {each.event.number: each.values.tolist() for each in Forecast.objects.all()}


def test_the_template_is_filled_in_and_uploaded(events):
    template = b"".join(browser_of("ann").get("/t/cup/forecasts/template.csv").streaming_content)
    rows = list(csv.DictReader(io.StringIO(template.decode("utf-8-sig"))))
    values = ["100", "120", "130", "150", "1200"]
    for row, text in zip(rows, ["70", "25", "75", *values], strict=True):
        row["value" if row["quantile"] else "probability"] = text
    filled = "\n".join(",".join(row) for row in [rows[0], *(row.values() for row in rows)])
    assert "Saved 3 forecasts" in send(filled)
    assert saved() == {
        1: [700_000],
        2: [250_000, 750_000],
        3: events[2].question.from_quantiles(values).tolist(),
    }


def test_an_event_left_blank_gets_no_forecast(events):
    send("event,option,probability\n1,,0.7\n2,Red,\n2,=Blue,\n")
    assert saved() == {1: [700_000]}


def test_decimal_commas_do_not_hide_a_header_in_another_language(events):
    send("Ereignis;Wahrscheinlichkeit\n1;0,3\n")
    assert saved() == {1: [300_000]}


def test_a_bad_row_saves_nothing(events):
    assert "add up to 60%" in send("event,option,probability\n1,,0.7\n2,Red,0.3\n2,=Blue,0.3\n")
    assert not saved()


def test_an_event_that_has_closed_is_named_and_holds_up_no_other(season):
    season.event()
    season.event(hours=5)
    season.wait(hours=2)
    assert "Not saved: event 1. This event closed" in send("event,probability\n1,0.7\n2,0.6\n")
    assert saved() == {2: [600_000]}


def test_a_scale_in_doubt_is_settled_on_the_form(events):
    assert "1% or 100%" in send("event,probability\n1,1\n")
    send("event,probability\n1,1\n", scale="percent")
    assert saved() == {1: [10_000]}


def test_a_file_of_several_people_is_refused(events):
    assert "forecasts of 2 people" in send("expert,event,probability\nann,1,0.7\nbo,1,0.2\n")


def test_a_file_over_a_megabyte_is_refused(events):
    assert "limit of 1 MB" in send("event,probability\n" + "1,0.7\n" * 200_000)


def test_a_bot_sends_the_file_as_the_body(events):
    url = "/api/v1/tournaments/cup/forecasts/upload/"
    reply = client_of("bo").post(url, "event,probability\n1,0.7\n", content_type="text/csv")
    assert (reply.status_code, reply.json()["saved"]) == (201, 1)
    assert Forecast.objects.get().entry.name == "Bo"
