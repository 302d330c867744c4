from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from forecasting.questions import Numeric
from tests.tournament.briefing.weeks import CAMPS, MONTH, give_reason, play, section, texts, trade
from tests.tournament.prices.market import FIVE, everyone, live_market
from tests.tournament.season import CHOICE, CUP, Api, account, browser_of, text_of, work
from tournament.briefing.runs import runs_of
from tournament.comments.models import Comment
from tournament.comments.posting import comment
from tournament.events.repeating import repeat_event
from tournament.pages.briefing.charts import run_chart

NUMBER = Numeric("0", "100")


def page(name=None, path=""):
    response = browser_of(name).get(f"/t/cup/briefing/{path}")
    assert response.status_code == 200
    return text_of(response)


def around(middle):
    return NUMBER.probabilities(
        NUMBER.from_quantiles([str(middle + by) for by in (-10, -4, 0, 4, 10)])[None]
    )[0].tolist()


def reasons(market):
    return [reason.text for item in section(market, "moved").items for reason in item.reasons]


def test_a_move_is_measured_from_the_price_of_a_week_ago_and_the_largest_comes_first(start):
    market = live_market(start)
    small, large, still, new = (market.event(hours=MONTH) for _ in range(4))
    for event in (small, large, still):
        trade(market, event, 0.9, 0.3)
    market.wait(days=8)
    trade(market, small, 0.35)
    trade(market, large, 0.5, 0.7)
    trade(market, still, 0.34)
    trade(market, new, 0.2, 0.1)
    assert texts(market, "moved") == [
        "The price moved from 30% to 70%.",
        "The price moved from 20% to 10%. That is since 12 Jan 2027.",
        "The price moved from 30% to 35%.",
    ]
    assert "from 90% to 34%" in page(path="?period=month")


def test_the_reasons_are_the_last_before_the_largest_step(start):
    market = live_market(start)
    event = market.event(hours=MONTH)
    give_reason(market, event, "ann", "Of last week")
    trade(market, event, 0.3)
    market.wait(days=8)
    give_reason(market, event, "bo", "The union met")
    comment(event, account("organiser"), "A go-slow counts", "clarification")
    trade(market, event, 0.7)
    give_reason(market, event, "cy", "In hindsight", 0.7)
    assert reasons(market) == ["A go-slow counts", "The union met"]
    Comment.objects.filter(text="The union met").update(is_hidden=True)
    assert reasons(market) == ["A go-slow counts", "In hindsight"]


def test_a_sealed_reason_shows_to_nobody_not_even_its_author(start):
    market = live_market(start)
    event = market.event(hours=MONTH)
    trade(market, event, 0.3)
    give_reason(market, event, "ann", "A secret", publish=False)
    give_reason(market, event, "bo", "<b>Public</b>")
    trade(market, event, 0.7)
    for reader in (None, "ann", "organiser"):
        assert "A secret" not in page(reader)
        assert "&lt;b&gt;Public" in page(reader)


def test_a_hidden_row_keeps_its_reason_off_the_organisers_wall(start):
    market = live_market(start, open_forecasts=True, profile={"shown_places": 0})
    event = market.event(hours=MONTH)
    trade(market, event, 0.3)
    give_reason(market, event, "ann", "Mine", publish=False)
    trade(market, event, 0.7)
    assert "30% to 70%" in page("organiser", "wall/")
    assert "Mine" not in page("organiser", "wall/")


def test_a_blind_event_shows_no_price(start):
    market = live_market(start, blind_share=50)
    trade(market, market.event(hours=MONTH), 0.3, 0.7)
    assert "No price until" in page("organiser")
    assert "%" not in "".join(texts(market, "moved") + texts(market, "closing"))


def test_open_forecasts_show_the_camps(start):
    market = live_market(start, open_forecasts=True)
    split = market.event()
    agreed = market.event()
    number = market.event(NUMBER, unit="ships")
    market.forecast(split, **CAMPS)
    market.forecast(agreed, **everyone(0.5))
    market.forecast(number, **{name: around(20 + 60 * it) for name, it in CAMPS.items()})
    of_number, of_chance = texts(market, "disputed")
    assert of_chance == "Experts disagree. Of 5 experts, 2 put it under 20%, and 2 at 80% or more."
    assert "2 expect about 32 or less, and 2 about 68 ships or more" in of_number


def test_in_a_price_only_market_disputes_come_from_the_price_alone(start):
    market = live_market(start)
    split, agreed, swinging, steady = (market.event(hours=MONTH) for _ in range(4))
    market.forecast(split, ann=0.1, bo=0.1, cy=0.5, di=0.9, ed=0.9)
    market.forecast(agreed, **everyone(0.5))
    trade(market, swinging, 0.7, 0.9, 0.75)
    trade(market, steady, 0.7, 0.8, 0.9)
    close_call = "Too close to call. The price has no clear favourite: 50% for Yes."
    swing = "Went both ways. The price was as low as 70% and as high as 90%."
    assert texts(market, "disputed") == [swing, close_call, close_call]
    market.wait(days=8)
    assert texts(market, "disputed") == [close_call, close_call]


def test_a_sealed_contest_says_nothing_of_forecasts_until_the_close(start):
    season = start(experts=FIVE)
    event = season.event()
    before = page("organiser", "wall/")
    season.forecast(event, **CAMPS)
    work("prices")
    assert page("organiser", "wall/") == before
    give_reason(season, event, "cy", "A coin toss", publish=False)
    season.close(event)
    assert (
        texts(season, "moved")[0]
        == "Closed on 4 Jan 2027, with 5 experts. The outcome is due 4 Jan 2027. Price: 48%."
    )
    assert reasons(season) == ["A coin toss"]
    assert "2 put it under 20%" in texts(season, "disputed")[0]
    Comment.objects.update(edited_at=timezone.now())
    assert reasons(season) == []


def test_what_closes_next_lists_five_and_counts_the_rest(season):
    events = [season.event(hours=hours) for hours in (400, 6, 5, 4, 3, 2, 1)]
    season.event(publish=False)
    closing = section(season, "closing")
    assert [item.event for item in closing.items] == events[:1:-1]
    assert closing.more == 2
    assert "6 events close in the next seven days" in page()


def test_results_say_how_the_price_did_with_surprises_first(season):
    play(season, "yes", 0.9, title="Long ago")
    season.wait(days=8)
    play(season, "no", 0.9)
    play(season, "b", [0.2, 0.7, 0.1], CHOICE)
    play(season, "52", around(50), NUMBER)
    annulled = season.event()
    season.close(annulled)
    season.resolve(annulled, action="annul")
    assert texts(season, "settled") == [
        "A surprise. Outcome: No. The last price gave that 10%.",
        "Annulled.",
        "Outcome: 52. The last price said 50 (half the chance from 46 to 54).",
        "Outcome: b. The last price gave that 70%.",
    ]
    assert (
        "came true in 1 of 2; by its own chances, about 2 should" in section(season, "settled").note
    )


def test_a_result_that_is_taken_back_is_gone(season):
    season.resolve(play(season, "yes", 0.9), action="take_back")
    assert texts(season, "settled") == []


def test_bandit_mode_shows_no_price_since_that_would_be_one_forecast(start):
    season = start(rule="fpl-elf-eps", planned_events=40)
    event = season.event()
    work("closes")
    event.refresh_from_db()
    season.forecast(event, **{event.asked.name.lower(): 0.83})
    season.close(event)
    season.resolve(event, "yes")
    assert texts(season, "settled") == ["Outcome: Yes."]
    assert "83%" not in page()


@pytest.mark.parametrize("path", ["", "wall/", "?period=never"])
def test_an_empty_tournament_says_so(season, path):
    assert ("Nothing is open" if path == "wall/" else "No event is open") in page(path=path)


def test_a_repeating_event_gets_one_chart_of_prices_against_outcomes(season):
    first = season.event()
    until = (timezone.now() + timedelta(days=22)).date()
    copies = repeat_event(first, every="week", until=until, zone="UTC", title="Rain by {date}?")
    for event, chance, outcome in zip(
        [first, *copies], (0.8, 0.3, 0.6), ("yes", "no", ""), strict=False
    ):
        season.clock.move_to(event.closes_at - timedelta(minutes=1))
        season.forecast(event, **everyone(chance, season.entries))
        season.close(event)
        if outcome:
            season.resolve(event, outcome)
    season.clock.move_to(copies[-1].closes_at - timedelta(minutes=1))
    season.forecast(copies[-1], ann=0.99)
    work("prices")
    [chart] = map(run_chart, runs_of(season.tournament))
    assert chart.title == "Rain by …?"
    assert [series.ys for series in chart.series] == [[0.8, 0.3, 0.6], [1, 0]]


def test_titles_that_differ_by_more_than_a_date_are_no_run(season):
    play(season, "yes", 0.5, title="Over 20 mm in May 2027?")
    play(season, "yes", 0.5, title="Over 30 mm in June 2027?")
    play(season, "41", around(40), NUMBER, title="Ships on 2027-01-04")
    play(season, "above_upper_bound", around(60), NUMBER, title="Ships on 2027-01-11")
    [chart] = map(run_chart, runs_of(season.tournament))
    assert [series.ys for series in chart.series] == [[36, 56], [40, 60], [41, 100]]


def test_the_queries_do_not_grow_with_the_events(start):
    market = live_market(start)
    counts = []
    for _ in range(2):
        play(market, "yes", 0.7)
        play(market, "no", 0.7)
        events = [market.event(hours=MONTH) for _ in range(5)]
        for chance in (0.3, 0.9, 0.6):
            for event in events:
                market.forecast(event, **everyone(chance))
            work("prices")
        with CaptureQueriesContext(connection) as queries:
            assert "Went both ways" in page()
        counts.append(len(queries))
    assert counts == [18, 18]


def test_splitting_a_catch_all_is_no_move(start):
    market = live_market(start)
    event = market.event(CHOICE, hours=MONTH)
    trade(market, event, [0.1, 0.1, 0.8])
    market.wait(days=8)
    body = {"add": ["d"], "from": "c", "reason": "A new runner."}
    Api("organiser")("post", f"{CUP}events/{event.number}/options/", body)
    assert texts(market, "moved") == []
    trade(market, event, [0.1, 0.1, 0.2, 0.6])
    assert texts(market, "moved") == [
        "The chance of d moved from 40% to 60%. That is since 12 Jan 2027."
    ]


def test_a_team_too_small_to_judge_is_not_said_to_agree(start):
    market = live_market(start, open_forecasts=True)
    market.forecast(market.event(), ann=0.1, bo=0.1, cy=0.9, di=0.9)
    assert "On no event with 5 or more experts" in section(market, "disputed").note
