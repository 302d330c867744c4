import pytest

from forecasting.report.scored import Scored
from forecasting.report.sources import of_export
from tests.tournament.amendments.checks import copied, losses_of, verified
from tests.tournament.draws.helpers import end
from tests.tournament.events.steps import MONEY, change, fresh, later, send
from tests.tournament.prices.market import everyone, live_market, quote_of
from tests.tournament.season import browser_of, text_of
from tournament.draws.eligibility import eligibility_of
from tournament.events.models import Event
from tournament.resolution.merging import merge


def postponed(market):
    """From 100 hours to 200. Everyone says 50% until hour 100, and 100% from then on."""
    event = market.event(hours=100)
    market.forecast(event, **everyone(0.5))
    change(event, closes_at=later(hours=200))
    market.wait(hours=100)
    market.forecast(event, **everyone(1.0))
    return event


def test_with_nothing_at_stake_the_window_grows(start):
    market = live_market(start)
    event = postponed(market)
    assert send("get", "events/1/")["scoring_ends"] is None
    market.close(event)
    assert losses_of(market.resolve(event, "yes"))[:2] == pytest.approx([0.25, 0.125], abs=1e-5)
    assert verified(market).counts["later_close"] == 1


def test_with_money_the_price_goes_on_and_scoring_ends_at_the_first_close(start):
    market = live_market(start, **MONEY)
    event = postponed(market)
    assert quote_of(market, event).listed_price == [0.99]
    assert send("get", "events/1/")["scoring_ends"] == "2027-01-08T13:00:01Z"
    market.close(event)
    assert losses_of(market.resolve(event, "yes"))[:2] == [0.25, 0.25]
    assert verified(market).counts["later_close"] == 1
    assert copied(market, event).window() == fresh(event).window()


def test_pages_say_when_scoring_ends(start):
    market = live_market(start, **MONEY)
    change(market.event(hours=100), closes_at=later(hours=200))
    assert "Scoring ends in 4" in text_of(browser_of("ann").get("/t/cup/forecast/"))
    market.wait(hours=101)
    assert "Scoring ended" in text_of(browser_of("ann").get("/t/cup/forecast/"))
    change(market.tournament.events.get(), title="Will it pour?")
    page = text_of(browser_of().get("/t/cup/e/1/"))
    assert "Scored only until its first close" in page
    assert (page.count("Close moved"), page.count("Edited")) == (1, 1)


@pytest.mark.parametrize("terms", [{}, MONEY])
def test_a_later_close_never_moves_the_reveal(start, terms):
    market = live_market(start, blind_share=50, **terms)
    event = market.event(hours=100)
    reveal = event.reveal
    change(event, closes_at=later(hours=400))
    assert fresh(event).reveal == reveal
    market.wait(hours=26)
    market.forecast(event, **everyone(1.0))
    assert quote_of(market, event).listed_price == [0.99]
    market.close(event)
    assert losses_of(market.resolve(event, "yes"))[1] == pytest.approx(0.125, abs=0.002)
    verified(market)
    assert copied(market, event).window() == event.window()


def test_closing_early_does_not_shrink_a_window_that_grew(start):
    market = live_market(start)
    event = market.event(hours=100)
    change(event, closes_at=later(hours=400))
    market.wait(hours=200)
    send("post", "events/1/close/", {"reason": "It happened."})
    assert losses_of(market.resolve(event, "yes")) == pytest.approx([0.125], abs=1e-5)
    verified(market)


def with_latecomers(start):
    """Ann and Bo forecast in time. Cy and Di wait until scoring has ended."""
    market = live_market(start, required_share=100, round_fee=100, **MONEY)
    event = market.event(hours=100)
    market.forecast(event, ann=0.9, bo=0.2)
    change(event, closes_at=later(hours=200))
    market.wait(hours=100)
    market.forecast(event, bo=1.0, cy=1.0, di=1.0)
    market.close(event)
    market.resolve(event, "yes")
    return market, event


def test_a_forecast_for_the_price_alone_is_no_answer_and_enters_no_draw(start):
    market, event = with_latecomers(start)
    ann, bo = (market.entries[name].number for name in ("ann", "bo"))
    assert sorted(event.draw.outcome.ranking) == [ann, bo]
    assert eligibility_of(market.tournament).pool.tolist() == [ann, bo]
    assert "Cy" in text_of(browser_of().get("/t/cup/e/1/"))
    [rated] = Scored(of_export(market.export()).evidence).latest
    assert rated.entries.tolist() == [ann, bo]
    assert copied(market, event).summary.forecasters.tolist() == [ann, bo]
    assert sorted(end(market).outcome.ranking) == [ann, bo]
    verified(market)


def test_a_merge_brings_an_answer_to_an_entry_that_forecast_for_the_price_alone(start):
    market, _ = with_latecomers(start)
    ann, bo, cy, di, ed = (entry.number for entry in market.entries.values())
    merge(market.tournament, ann, cy, "One person.")
    merge(market.tournament, di, ed, "One person.")
    assert sorted(end(market).outcome.ranking) == [bo, cy]
    verified(market)


def test_a_close_that_the_first_release_postponed_is_scored_to_its_end(start):
    season = start(scoring="final", **MONEY)
    event = season.event(hours=100)
    first = event.closes_at
    change(event, closes_at=later(hours=200))
    Event.objects.update(scheduled_close=first)  # as that release left it
    season.wait(hours=101)
    assert "Scoring ended" not in text_of(browser_of("ann").get("/t/cup/forecast/"))
    season.forecast(event, ann=0.9)
    assert season.close(event).selected == season.entries["ann"]
    verified(season)
