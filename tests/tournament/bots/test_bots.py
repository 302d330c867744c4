from tests.tournament.season import Api, account


class TestBots:
    def test_a_bot_finds_joins_forecasts_and_sees_its_answer(self, start):
        season = start(profile={"aliases": ["33022"]})
        first, second = season.event(), season.event(hours=2)
        account("robot", is_bot=True)
        bot = Api("robot", "forecast", "/api/")
        bot("get", "posts/?tournaments=unknown", expect=400)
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
