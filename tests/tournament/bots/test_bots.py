"""The endpoints that bots written for Metaculus call."""

import pytest

from forecasting.questions import Discrete, Numeric
from tests.tournament.events.test_conditions import pair
from tests.tournament.season import CUP, Api, account
from tournament.comments.models import Comment, Kind
from tournament.comments.posting import comment
from tournament.forecasts.models import Forecast


@pytest.fixture
def bot(clock):
    account("robot", is_bot=True)
    return Api("robot", "forecast", "/api/")


def forecast(bot, event, expect=201, **given):
    sent = {"question": event.pk, "continuous_cdf": None} | (given or {"probability_yes": 0.3})
    return bot("post", "questions/forecast/", [sent], expect)


def reason_in(reply):
    return reply["error"]["message"]


def found(bot, query="tournaments=cup"):
    return [post["id"] for post in bot("get", f"posts/?{query}")["results"]]


def test_a_first_forecast_joins_an_open_tournament_as_a_bot_that_cannot_win(season, bot):
    forecast(bot, season.event())
    row = season.standings()["Robot"]
    assert (row.is_bot, row.is_eligible) == (True, False)


def test_the_organiser_can_let_bots_win(start, bot):
    season = start(experts=["robot"], profile={"bots_can_win": True})
    season.play(robot=0.5)
    assert season.standings()["Robot"].is_eligible


def test_a_forecast_does_not_join_a_tournament_that_needs_a_link(start, bot):
    event = start(profile={"admission": "link"}).event()
    assert "Join cup" in reason_in(forecast(bot, event, 403))


def test_unanswered_events_come_first_and_the_rest_carry_their_forecast(start, bot):
    season = start(profile={"aliases": ["33121"]})
    first = season.event()
    second = season.event(hours=2)
    forecast(bot, first)
    posts = bot("get", "posts/?tournaments=33121&statuses=open&order_by=whatever")["results"]
    assert [post["id"] for post in posts] == [second.pk, first.pk]
    assert posts[1]["question"]["my_forecasts"]["latest"]["forecast_values"] == [0.7, 0.3]


def test_a_closed_event_is_a_405(season, bot):
    event = season.event()
    season.clock.move_to(event.closes_at)
    assert "This event closed" in reason_in(forecast(bot, event, 405))


def test_an_unknown_tournament_is_an_error_that_names_it(season, bot):
    assert "33121" in bot("get", "posts/?tournaments=cup,33121", expect=400)["error"]["message"]


def test_a_private_tournament_is_as_good_as_unknown(start, bot):
    start(profile={"visibility": "private", "aliases": ["33121"]})
    for name in ("cup", "33121"):
        assert "no tournament" in reason_in(bot("get", f"posts/?tournaments={name}", expect=400))


def test_a_bot_that_listed_an_open_unlisted_tournament_can_forecast_in_it(start, bot):
    event = start(profile={"visibility": "unlisted"}).event()
    assert found(bot) == [event.pk]
    bot("get", f"posts/{event.pk}/")
    forecast(bot, event)
    assert Forecast.objects.exists()


def test_guessing_ids_does_not_reach_an_unlisted_tournament(start, bot):
    event = start(profile={"visibility": "unlisted"}).event()
    found(Api("another", base="/api/"))
    listing = bot("get", f"posts/?tournaments={event.tournament_id}", expect=400)
    assert "no tournament" in reason_in(listing)
    unknown = bot("get", "posts/999999/", expect=404)
    assert bot("get", f"posts/{event.pk}/", expect=404) == unknown
    assert bot("post", "comments/create/", {"on_post": event.pk, "text": "Hm."}, 404) == unknown
    assert "no question" in reason_in(forecast(bot, event, 400))


def test_posts_can_be_cut_to_those_that_the_bot_has_answered_or_not(season, bot):
    first = season.event()
    second = season.event()
    forecast(bot, first)
    own = bot("get", "users/me")["id"]
    assert found(bot, f"forecaster_id={own}") == [first.pk]
    assert found(bot, f"not_forecaster_id={own}") == [second.pk]


def test_a_bot_cannot_ask_what_another_has_answered(season, bot):
    reply = bot("get", f"posts/?forecaster_id={account('ann').pk}", expect=400)
    assert "only be your own" in reason_in(reply)


@pytest.mark.parametrize("name", ["published_at", "open_time", "scheduled_resolve_time"])
def test_posts_can_be_cut_by_time(season, bot, name):
    early = season.event()
    season.wait(days=2)
    late = season.event()
    assert found(bot, f"{name}__gt=2027-01-05") == [late.pk]
    assert found(bot, f"{name}__lt=2027-01-05T00:00:00Z") == [early.pk]


def test_a_time_that_is_none_is_refused(season, bot):
    assert "not a time" in reason_in(bot("get", "posts/?published_at__gt=soon", expect=400))


def test_a_forecast_with_no_values_is_refused(season, bot):
    assert "exactly 1" in reason_in(forecast(bot, season.event(), 400, probability_yes=None))


def test_a_whole_number_event_is_a_discrete_question(season, bot):
    event = season.event(Discrete("0", "2"))
    question = bot("get", f"posts/{event.pk}/")["question"]
    scaling = [
        question["scaling"][name] for name in ("range_min", "range_max", "inbound_outcome_count")
    ]
    assert (question["type"], scaling) == ("discrete", [-0.5, 2.5, 3])
    forecast(bot, event, continuous_cdf=[0, 0.2, 0.7, 1])


def test_a_log_scale_from_0_has_its_zero_point_below_0(season, bot):
    event = season.event(Numeric("0", "2000", log=True))
    assert bot("get", f"posts/{event.pk}/")["question"]["scaling"]["zero_point"] == -1


def test_clarifications_are_the_fine_print(season, bot):
    event = season.event()
    comment(event, account("organiser"), "Snow counts.", Kind.CLARIFICATION)
    assert bot("get", f"posts/{event.pk}/")["question"]["fine_print"] == "Snow counts."


@pytest.mark.parametrize(
    ("mark", "shown"), [({}, 0), ({"is_private": True}, 0), ({"is_private": False}, 1)]
)
def test_only_a_comment_marked_public_is_published_and_only_at_the_close(season, bot, mark, shown):
    event = season.event()
    bot("post", "comments/create/", {"on_post": event.pk, "text": "My notes."} | mark)
    assert Api()("get", CUP + "events/1/comments/")["count"] == 0
    season.close(event)
    assert Api()("get", CUP + "events/1/comments/")["count"] == shown


def test_a_second_comment_adds_to_the_first_and_a_retry_does_not(season, bot):
    event = season.event()
    for text in ("One.", "Two.", "Two."):
        bot("post", "comments/create/", {"on_post": event.pk, "text": text, "is_private": False})
    assert [it.text for it in Comment.objects.order_by("pk")] == ["One.", "Two."]


def test_a_conditional_events_criteria_name_its_condition(season, bot):
    _, conditional = pair(season)
    criteria = bot("get", f"posts/{conditional.pk}/")["question"]["resolution_criteria"]
    assert criteria == "This question is annulled unless “Will it launch?” resolves as “yes”."


def test_a_forecast_can_neither_expire_nor_be_withdrawn(season, bot):
    event = season.event()
    ending = forecast(bot, event, 400, probability_yes=0.3, end_time="2027-02-01T00:00:00Z")
    assert "Leave end_time out" in reason_in(ending)
    assert not Forecast.objects.exists()
    forecast(bot, event, probability_yes=0.3, end_time=None)
    withdrawing = bot("post", "questions/withdraw/", [{"question": event.pk}], 403)
    assert "stands until it is replaced" in reason_in(withdrawing)


def test_each_page_of_posts_links_to_those_beside_it(season, bot):
    ids = [season.event().pk for _ in range(4)]
    first = bot("get", "posts/?tournaments=cup&limit=2")
    assert first["next"] == "http://testserver/api/posts/?tournaments=cup&limit=2&offset=2"
    second = bot.client.get(first["next"]).json()
    assert [post["id"] for post in first["results"] + second["results"]] == ids
    assert (first["previous"], second["next"]) == (None, None)
    assert bot.client.get(second["previous"]).json()["results"] == first["results"]


def test_an_alias_does_not_lead_a_stranger_to_an_unlisted_tournament(start, bot):
    event = start(profile={"visibility": "unlisted", "aliases": ["33121"]}).event()
    assert "no tournament" in reason_in(bot("get", "posts/?tournaments=33121", expect=400))
    assert "no question" in reason_in(forecast(bot, event, 400))


@pytest.mark.parametrize("is_waiting", [False, True])
def test_an_alias_finds_an_unlisted_tournament_that_the_bot_has_entered(start, bot, is_waiting):
    season = start(experts=["robot"], profile={"visibility": "unlisted", "aliases": ["33121"]})
    event = season.event()
    season.tournament.entries.update(is_waiting=is_waiting)
    assert found(bot, "tournaments=33121") == [event.pk]


@pytest.mark.parametrize("only", ["", "&not_forecaster_id={own}"])
def test_a_bot_that_forecasts_page_by_page_meets_each_event_once(season, bot, only):
    events = {event.pk: event for event in (season.event() for _ in range(5))}
    query = f"tournaments=cup&limit=2{only.format(own=account('robot').pk)}"
    met = []
    for offset in (0, 2, 4, 6):
        for pk in found(bot, f"{query}&offset={offset}"):
            forecast(bot, events[pk])
            met.append(pk)
    assert met == list(events)


def test_events_that_close_or_open_between_two_pages_push_none_out_of_view(season, bot):
    first, second, third = (season.event(hours=hours) for hours in (1, 5, 6))
    query = "tournaments=cup&statuses=open&limit=2"
    assert found(bot, query) == [first.pk, second.pk]
    season.clock.move_to(first.closes_at)
    assert found(bot, f"{query}&offset=2") == [third.pk]
    sooner = season.event(hours=1)
    assert found(bot, f"{query}&offset=2") == [sooner.pk, third.pk]


def test_another_listing_or_another_bot_does_not_disturb_the_paging(season, bot):
    first, second = season.event(), season.event(hours=2)
    assert found(bot, "tournaments=cup&limit=1") == [first.pk]
    forecast(bot, first)
    assert found(bot, "limit=1") == [second.pk]
    other = Api("another", base="/api/")
    forecast(other, first)
    assert found(other, "tournaments=cup&limit=1") == [second.pk]
    assert found(bot, "tournaments=cup&limit=1&offset=1") == [second.pk]


def test_a_bot_can_start_at_any_offset(season, bot):
    ids = [season.event().pk for _ in range(4)]
    assert found(bot, "limit=1") == ids[:1]
    assert found(bot, "limit=1&offset=2") == ids[2:3]
    assert found(bot, "limit=1&offset=3") == ids[3:]
