"""A live price moves for three people at a time, so that it gives no one of them away."""

from importlib import import_module

import numpy as np
import pytest
from django.apps import apps

from tests.tournament.prices.market import FIVE, everyone, history_of, live_market, quote_of
from tests.tournament.season import CUP, Api, browser_of, text_of, work
from tournament.entries.entering import exclude
from tournament.prices.models import Price
from tournament.prices.reach import Reach, reach_of
from tournament.tournaments.remembering import forget_all

SEVEN = (*FIVE, "fay", "gus")


def priced(market):
    event = market.event(hours=100)
    market.forecast(event, **everyone(0.5))
    work("prices")
    return event


def probe(market, newcomers):
    """Ann moves her own forecast and notes all that she is shown, after each newcomer's."""
    events = [priced(market) for _ in newcomers]
    for event, (name, probability) in zip(events, newcomers, strict=True):
        Api(name)("post", f"{CUP}forecasts/", {"event": event.number, "probability": probability})
    ann = Api("ann")
    seen = [[] for _ in events]
    tries = np.linspace(0.03, 0.97, 14)
    for own in tries:
        ann("post", f"{CUP}forecasts/", [{"event": it.number, "probability": own} for it in events])
        market.wait(seconds=1)
        work("live_prices")
        for event, notes in zip(events, seen, strict=True):
            shown = ann("get", f"{CUP}events/{event.number}/")
            notes.append([shown[it] for it in ("price", "crowd", "forecasters", "price_change")])
    return tries, seen, [len(history_of(event)) for event in events]


def test_one_account_learns_neither_a_newcomer_s_forecast_nor_their_name(start):
    market = live_market(start, SEVEN)
    market.play(**everyone(0.5) | {"fay": 1.0, "gus": 0.0})  # a weight would tell them apart
    _, seen, points = probe(market, [("fay", 0.13), ("fay", 0.88), ("gus", 0.13)])
    assert seen == [[[[0.5], None, 5, 0]] * 14] * 3
    assert points == [1, 1, 1]


def test_the_same_probing_does_read_a_price_that_follows_each_forecast(start):
    tries, [seen], _ = probe(live_market(start, SEVEN, open_forecasts=True), [("fay", 0.13)])
    prices = np.array([price for [price], *_ in seen])
    log_odds = 6 * np.log(prices / (1 - prices)) - np.log(tries / (1 - tries))
    assert 1 / (1 + np.exp(-log_odds.mean())) == pytest.approx(0.13, abs=0.005)


@pytest.fixture
def market(start):
    return live_market(start, SEVEN)


def shown(market, event):
    quote = quote_of(market, event)
    return quote.listed_price, quote.forecasters


def test_a_result_and_an_exclusion_wait_for_a_batch(market):
    event = market.event(hours=100)
    market.forecast(event, **everyone(0.2) | {"ann": 0.9})
    assert shown(market, event) == ([0.34], 5)
    market.forecast(event, fay=0.9)
    market.play(**everyone(0.0, SEVEN) | {"ann": 1.0})
    assert shown(market, event) == ([0.34], 5)
    exclude(market.tournament, market.entries["ed"].number, "A duplicate.")
    assert shown(market, event) == ([0.34], 5)
    market.forecast(event, gus=0.9, bo=0.21)
    [price], forecasters = shown(market, event)
    assert (price > 0.62, forecasters) == (True, 6)  # with even weights it is 0.60


def test_only_a_different_forecast_from_someone_with_a_bankroll_fills_a_batch(market):
    event = priced(market)
    exclude(market.tournament, market.entries["gus"].number, "A duplicate.")
    market.forecast(event, ann=0.9, bo=0.5, cy=0.1, fay=0.9, gus=0.9)
    market.forecast(event, cy=0.5)
    assert shown(market, event) == ([0.5], 5)


def test_a_price_from_before_batches_counts_as_one(market):
    event = priced(market)
    Price.objects.update(entries=[], priced_until=0, median=[500_000])
    forget_all()
    migration = import_module("tournament.prices.migrations.0005_batches")
    migration.take_each_price_as_a_batch(apps, None)
    market.forecast(event, fay=0.9)
    assert (shown(market, event), quote_of(market, event).listed_median) == (([0.5], 5), None)
    market.forecast(event, ann=0.9, bo=0.9)
    assert shown(market, event) == ([0.75], 6)
    assert [point["price"] for point in history_of(event)] == [[0.5], [0.75]]


def test_an_expert_is_told_when_their_forecast_reaches_the_price(market, django_assert_num_queries):
    event = market.event(hours=100)
    ann = market.entries["ann"]

    def after(**forecasts):
        market.forecast(event, **forecasts)
        work("prices")
        with django_assert_num_queries(1):
            return reach_of(ann, [event]).get(event.pk)

    assert after(bo=0.5) is None
    assert after(ann=0.5) is Reach.FIRST_PRICE
    assert after(**everyone(0.5)) is Reach.REACHED
    assert after(ann=0.6) is Reach.NEXT_BATCH
    assert Reach.NEXT_BATCH.words in text_of(browser_of("ann").get(event.get_absolute_url()))
    assert after(ann=0.5) is Reach.REACHED
    assert after(ann=0.7, bo=0.7, cy=0.7) is Reach.REACHED
