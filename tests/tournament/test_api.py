import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forecasting.questions import MultipleChoice, Numeric
from tests.tournament.season import Api, account, browser_of, work
from tournament.events.models import Forecast
from tournament.experts.models import Token

CUP = "tournaments/cup/"


def test_a_whole_tournament(clock):
    account("organiser", may_organise=True)
    organiser, ann = Api("organiser"), Api("ann", "forecast")
    terms = {"rule": "knockout", "unit": "EUR", "prizes": ["100.50"]}
    assert (
        organiser("post", "tournaments/", {"slug": "cup", "title": "Cup", "terms": terms})[
            "admission"
        ]
        == "approval"
    )
    assert ann("post", CUP + "entries/", {}) == {"entry": None}
    [asking] = organiser("get", CUP + "requests/")["results"]
    organiser("post", f"{CUP}requests/{asking['id']}/", {"approve": True})
    question = {"type": "numeric", "low": "0", "high": "10"}
    organiser(
        "post",
        CUP + "events/",
        {"title": "How many?", "closes_at": "2027-02-01T00:00:00Z", "question": question},
    )
    clock.shift(5)
    ann(
        "post",
        CUP + "forecasts/",
        {"event": 1, "quantiles": [1, 3, 5, 7, 9], "rationale": "A hunch."},
    )
    assert "froze" in organiser("patch", CUP, {"terms": {}}, 400)["error"]["message"]
    organiser("patch", CUP + "events/1/", {"title": "How many ships?", "reason": "Clearer."})
    organiser("post", CUP + "events/1/close/", {"reason": "Early."})
    clock.shift(5)
    preview = organiser("post", CUP + "events/1/resolution/", {"outcome": "4", "preview": True})
    assert ann("get", CUP + "events/1/")["status"] == "closed"
    assert organiser("post", CUP + "events/1/resolution/", {"outcome": "4"}) == preview
    [comment] = Api()("get", CUP + "events/1/comments/")["results"]
    organiser("patch", f"{CUP}events/1/comments/{comment['id']}/", {"is_hidden": True})
    assert Api()("get", CUP + "events/1/comments/")["count"] == 0
    organiser("post", CUP + "finalise/")
    work()
    assert ann("get", CUP + "payouts/")["owed"][0]["prize"] == "100.50"
    assert ann("get", CUP + "leaderboard/")["results"][0]["mean_loss"] == preview["losses"]["1"]
    assert ann("get", CUP + "draws/0/receipt/")["outcome"]["awards"] == [10050]
    assert [each["body"]["kind"] for each in ann("get", CUP + "ledger/?event=0")["results"]] == [
        "inputs",
        "draw",
    ]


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


def test_tokens_are_hashed_scoped_and_revocable(season):
    client = browser_of("organiser")
    text = client.post("/me/tokens/", {"name": "bot", "scope": "forecast"}).context["issued"]
    assert text not in str(Token.objects.values().get())
    api = Api()
    api.client.defaults["HTTP_AUTHORIZATION"] = f"Token {text}"
    assert api("get", "me/")["name"] == "Organiser"
    assert api("post", CUP + "finalise/", expect=403)["error"]["code"] == "permission_denied"
    client.post(f"/me/tokens/{Token.objects.get().pk}/")
    assert "revoked" in api("get", "me/", expect=401)["error"]["message"]


def test_throttling(season, settings):
    settings.API_RATE, api = 2, Api("ann")
    season.wait(days=77)
    api("get", "me/"), api("get", "me/")
    assert api("get", "me/", expect=429)["error"]["code"] == "throttled"
    season.wait(minutes=1)
    assert api("get", "me/")["name"] == "Ann"


def test_filters_and_paging(season):
    season.play()
    season.event(title="Ÿes to the Études?", tags=["Arts"]), season.event(Numeric("0", "1"))

    def numbers(query):
        return [each["number"] for each in Api()("get", f"{CUP}events/?{query}")["results"]]

    assert numbers("search=études") == numbers("tag=arts") == numbers("limit=1&offset=1") == [2]
    assert (numbers("status=resolved"), numbers("type=numeric")) == ([1], [3])
    assert (
        "unknown field" in Api()("get", f"{CUP}events/?stauts=open", expect=400)["error"]["message"]
    )


class TestBots:
    def test_a_bot_finds_joins_forecasts_and_sees_its_answer(self, start):
        season = start(profile={"aliases": ["33022"]})
        first, second = season.event(), season.event(hours=2)
        account("robot", is_bot=True)
        bot = Api("robot", "forecast", "/api/")
        assert bot("get", "posts/?tournaments=unknown")["results"] == []
        bot(
            "post",
            "questions/forecast/",
            [{"question": first.pk, "probability_yes": 0.3, "continuous_cdf": None}],
            201,
        )
        posts = bot("get", "posts/?tournaments=33022&statuses=open&order_by=whatever")["results"]
        assert [post["id"] for post in posts] == [second.pk, first.pk]
        assert posts[1]["question"]["my_forecasts"]["latest"]["forecast_values"] == [0.7, 0.3]
        assert (season.standings()["Robot"].is_bot, season.standings()["Robot"].is_eligible) == (
            True,
            False,
        )
        season.wait(hours=1)
        bot("post", "questions/forecast/", [{"question": first.pk, "probability_yes": 0.3}], 405)

    def test_the_organiser_can_let_bots_win(self, start):
        account("robot", is_bot=True)
        assert (
            start(experts=["robot"], profile={"bots_can_win": True})
            .standings()["Robot"]
            .is_eligible
        )
