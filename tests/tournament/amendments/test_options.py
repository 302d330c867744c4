import random

import numpy as np
import pytest

from forecasting.at_stake import lone_loss
from forecasting.questions import MultipleChoice
from forecasting.receipts.records import Condition
from forecasting.report.scored import _uninformed
from forecasting.report.sources import of_export
from tests.tournament.amendments.checks import copied, losses_of, verified
from tests.tournament.events.steps import MONEY, OpenForm, change, fresh, later, refused, send
from tests.tournament.prices.market import FIVE, everyone, history_of, live_market, quote_of
from tests.tournament.season import CUP, Api, browser_of, text_of, work
from tournament.amendments.options import add_options
from tournament.entries.entering import exclude
from tournament.events.holding import hold_events
from tournament.forecasts.reading import histories_of
from tournament.pages.forecasts.outlooks import outlooks_of
from tournament.pages.forecasts.stakes import Stake
from tournament.prices import live

RACE = MultipleChoice(("Ann", "Other"))


def add(event, *options, catch_all="Other"):
    add_options(event, options, catch_all, "They joined the race.")


def own(name, event):
    return Api(name)("get", f"{CUP}events/{event.number}/")["my_forecast"]


def test_the_catch_all_is_split_evenly_until_a_revision(season):
    event = season.event(RACE)
    season.forecast(event, ann=[0.4, 0.6])
    body = {"add": ["Bo", "Cy"], "from": "Other", "reason": "They joined."}
    shown = send("post", "events/1/options/", body)
    assert shown["question"]["options"] == ["Ann", "Other", "Bo", "Cy"]
    assert own("ann", event) == [0.4, 0.2, 0.2, 0.2]
    assert send("post", "events/1/options/", body) == shown
    season.close(event)
    assert losses_of(season.resolve(event, "Bo")) == pytest.approx([0.375, 0.44])
    assert verified(season).counts["options"] == 1


def test_the_time_before_is_scored_on_the_old_options(start):
    season = start(scoring="average")
    event = season.event(RACE, hours=1000)
    season.forecast(event, ann=[0, 1], bo=[0, 1])
    season.wait(hours=250)
    add(event, "Bo")
    season.forecast(event, bo=[0, 0, 1])
    season.close(event)
    expected = [0.25 * 0.25 + 0.75 / 3, 0.75 * 0.25, 0]
    assert losses_of(season.resolve(event, "Bo")) == pytest.approx(expected, abs=1e-6)
    assert copied(season, event).question == fresh(event).question
    [resolved] = of_export(season.export()).evidence.events
    even = lone_loss(
        resolved.question, _uninformed(resolved.question), "Bo", "average", resolved.window
    )
    assert even / 10**12 == pytest.approx(expected[0], abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_any_additions_and_revisions_verify(start, seed):
    chance = random.Random(seed)
    season = live_market(start, blind_share=50, open_forecasts=seed % 2 == 0, **MONEY)
    event = season.event(RACE, hours=100)
    for step in range(10):
        season.wait(hours=chance.uniform(0, 9))
        options = fresh(event).question.options
        if step % 3 == 1:
            add(event, f"New {step}", f"Newer {step}", catch_all=chance.choice(options))
        for name in chance.sample(FIVE, 3):
            width = chance.choice(event.question.stages).width
            cuts = sorted(chance.random() for _ in range(width - 1))
            season.forecast(event, **{name: np.diff([0, *cuts, 1]).tolist()})
        work("prices")
    season.close(event)
    known_at = later(hours=-chance.uniform(0, 60))
    season.resolve(event, chance.choice(event.question.options), known_at=known_at)
    work()
    assert verified(season).counts["options"] == 3
    for path in ("e/1/", "report/", "forecast/", "ledger/"):
        assert browser_of("ann").get(season.url + path).status_code == 200


@pytest.mark.parametrize("sent", [[0.5, 0.495], {"Other": 0.495, "Ann": 0.5}])
def test_a_program_that_knows_only_the_old_options_is_split_too(season, sent):
    event = season.event(RACE)
    add(event, "Bo")
    Api("ann")("post", f"{CUP}forecasts/", [{"event": 1, "probabilities": sent}])
    assert own("ann", event) == pytest.approx([0.502513, 0.248744, 0.248743])


def test_a_page_from_before_saves_and_says_what_was_added(season):
    event = season.event(RACE)
    add(event, "Bo")
    page = browser_of("ann").post("/t/cup/forecast/", {"e1-0": "40", "e1-1": "60"}, follow=True)
    assert "Options were added since that page was loaded" in text_of(page)
    assert "Added out of “Other”: <strong>Bo</strong>" in text_of(page)
    assert own("ann", event) == [0.4, 0.3, 0.3]


def test_past_prices_stay_and_the_last_is_split_without_showing_a_waiting_forecast(start):
    market = live_market(start)
    event = market.event(RACE, hours=100)
    market.forecast(event, **everyone([0.4, 0.6]))
    quote_of(market, event)
    market.wait(hours=1)
    market.forecast(event, ann=[0.9, 0.1])
    add(event, "Bo")
    quote = quote_of(market, event)
    assert (quote.listed_price, quote.change) == ([0.4, 0.3, 0.3], 0)
    assert [it["price"] for it in history_of(event)] == [[0.4, 0.6, 0], [0.4, 0.3, 0.3]]
    market.forecast(event, **everyone([0.1, 0.1, 0.8]))
    assert quote_of(market, event).listed_price == [0.1, 0.1, 0.8]


def test_a_price_that_was_being_worked_out_is_dropped(start, monkeypatch):
    market = live_market(start)
    event = market.event(RACE, hours=100)
    market.forecast(event, **everyone([0.4, 0.6]))

    def overtaken(tournament, numbers):
        add(event, "Bo")
        return hold_events(tournament, numbers)

    monkeypatch.setattr(live, "hold_events", overtaken)
    assert quote_of(market, event) is None
    assert quote_of(market, event).listed_price == [0.4, 0.3, 0.3]


def test_adding_options_does_not_end_the_blind_part(start):
    market = live_market(start, blind_share=50, open_forecasts=True)
    event = market.event(RACE, hours=100)
    market.forecast(event, **everyone([0.4, 0.6]))
    add(event, "Bo")
    assert quote_of(market, event) is None
    assert Api("bo")("get", f"{CUP}forecasts/")["count"] == 1


def test_a_card_states_the_loss_that_will_be_scored(start):
    season = start(scoring="average")
    event = season.event(RACE, hours=100)
    season.forecast(event, ann=[0.3, 0.7])
    season.wait(hours=40)
    add(event, "Bo")
    outlook = outlooks_of(season.tournament, [event], {})[event.pk]
    stake = Stake(1, outlook, histories_of(season.entries["ann"], [event])[event.pk])
    stated = [outlook.others_loss("Bo"), *stake.own_losses(("Bo",))]
    season.close(event)
    assert losses_of(season.resolve(event, "Bo")) == pytest.approx(stated)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"add": []}, "at least one new option"),
        ({"add": ["ann"]}, "must all differ"),
        ({"add": [" "]}, "none may be empty"),
        ({"add": ["x" * 201]}, "200"),
        ({"add": [str(it) for it in range(99)]}, "2 to 100 options"),
        ({"from": "Rest"}, "“Rest” is not one of the options"),
        ({"reason": " "}, "reason is missing"),
    ],
)
def test_bad_additions_are_refused(season, body, words):
    event = season.event(RACE)
    usual = {"add": ["Bo"], "from": "Other", "reason": "New."}
    assert words in send("post", "events/1/options/", usual | body, 400)
    assert fresh(event).question == RACE


def test_only_an_open_multiple_choice_event_gains_options(season):
    with refused("Only a multiple-choice"):
        add(season.event(), "Bo")
    with refused("Edit its options instead"):
        add(season.event(RACE, publish=False), "Bo")
    event = season.event(RACE)
    season.close(event)
    with refused("has closed"):
        add(event, "Bo")


def test_an_option_that_a_condition_names_keeps_its_meaning(season):
    event = season.event(RACE, publish=False)
    season.event(condition=Condition(event=1, outcome="Other"))
    with refused("Event 2 counts only if the outcome is “Other”"):
        add(event, "Bo")
    add(event, "Ann, narrowly", catch_all="Ann")


def test_the_event_can_still_be_sent_again_edited_and_copied(season):
    closes_at = later(hours=1).isoformat()
    question = {"type": "multiple_choice", "options": ["Ann", "Other"]}
    first = {"title": "Who?", "key": "race", "closes_at": closes_at, "question": question}
    send("post", "events/", first)
    event = season.tournament.events.get()
    add(event, "Bo")
    assert send("post", "events/", first)["number"] == 1
    change(event, title="Who wins?", question=MultipleChoice(("Ann", "Other", "Bo")))
    assert len(fresh(event).question.added) == 1
    copy = send("post", "events/1/duplicate/", {"closes_at": closes_at})
    assert copy["question"] == question | {"options": ["Ann", "Other", "Bo"]}
    verified(season)


def test_an_organiser_adds_options_on_a_page(season):
    season.event(RACE)
    form = OpenForm("/t/cup/e/1/options/")
    typed = {"from": "Other", "reason": "Two more stand."}
    assert "must all differ" in text_of(form.send(options="Ann", **typed))
    form.send(options="Bo\r\n\r\nCy", **typed)
    page = text_of(browser_of().get("/t/cup/e/1/"))
    assert "Added out of “Other”: Bo · Cy" in page
    assert "Two more stand." in page


def test_a_price_that_has_lost_its_forecasters_gains_the_options_too(start):
    market = live_market(start, open_forecasts=True)
    event = market.event(RACE)
    market.forecast(event, ann=[0.4, 0.6])
    assert quote_of(market, event).listed_price == [0.4, 0.6]
    exclude(market.tournament, market.entries["ann"].number, "A judge.")
    work("markets")
    assert quote_of(market, event) is None
    add(event, "Bo")
    market.forecast(event, bo=[0.2, 0.3, 0.5])
    assert quote_of(market, event).listed_price == [0.2, 0.3, 0.5]
    assert [point["price"] for point in history_of(event)] == [[0.4, 0.6, 0], [0.2, 0.3, 0.5]]
