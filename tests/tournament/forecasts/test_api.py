from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forecasting.questions import MultipleChoice
from tests.tournament.season import CHOICE, CUP, Api
from tournament.forecasts.models import Forecast


def test_a_batch_is_all_or_nothing(season):
    season.event(), season.event(), season.event(MultipleChoice(("a", "b")))
    batch = [
        {"event": 1, "probability": 0.5},
        {"event": 2, "probability": 1.4},
        {"event": 3, "probabilities": {"b": 0.3, "a": 0.7}},
    ]
    error = Api("ann")("post", CUP + "forecasts/", batch, 400)["error"]
    assert error["details"] == [
        {"event": 2, "message": "A probability lies between 0% and 100%, not 140%."}
    ]
    assert not Forecast.objects.exists()
    batch[1]["probability"] = 0
    assert Api("ann")("post", CUP + "forecasts/", batch)["saved"] == 3
    assert [each["my_forecast"] for each in Api("ann")("get", CUP + "events/")["results"]] == [
        [0.5],
        [0],
        [0.7, 0.3],
    ]
    Api("ann")("post", CUP + "forecasts/", batch[:1] * 1001, 400)


@pytest.mark.parametrize("count", [1, 100])
def test_forecasts_take_a_fixed_number_of_queries(season, count):
    batch = [{"event": season.event().number, "probability": 0.5} for _ in range(count)]
    api = Api("ann")
    with CaptureQueriesContext(connection) as queries:
        api("post", CUP + "forecasts/", batch)
    assert len(queries) <= 6


def test_deadline(season):
    season.clock.move_to(season.event().closes_at + timedelta(seconds=1))
    refusal = Api("ann")(
        "post", "tournaments/cup/forecasts/", {"event": 1, "probability": 0.5}, 409
    )
    assert refusal["error"]["code"] == "not_open"
    assert not Forecast.objects.exists()


@pytest.mark.parametrize(
    ("values", "status"), [("NaN,0,0", 400), ("0.5,0.3,0.1", 400), ("0.3333,0.3333,0.3333", 201)]
)
def test_bad_numbers(season, values, status):
    season.event(CHOICE)
    Api("ann")(
        "post", "tournaments/cup/forecasts/", f'{{"event": 1, "probabilities": [{values}]}}', status
    )
    assert Forecast.objects.exists() == (status == 201)


def test_the_count_of_forecasts_is_that_of_the_list(season):
    season.play()
    season.forecast(season.event(), ann=0.5, bo=0.5)
    for name, count in ((None, 3), ("ann", 4)):
        listed = Api(name)("get", "tournaments/cup/forecasts/")
        assert listed["count"] == len(listed["results"]) == count
