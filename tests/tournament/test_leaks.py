"""Walks every URL, with secrets in the database that could leak."""

from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from forecasting.files.items import Items
from forecasting.regression.methods import Method
from tests.tournament.comments.writing import write_rationale
from tests.tournament.every_url import CUP_URLS, URLS, found, walk
from tests.tournament.season import Api, account, browser_of, client_of, text_of, work
from tournament.comments.publishing import publish_rationales
from tournament.panels import labelling, planning

SEALED = ("0.731942", "731942", "73.1942", "sealed reasons", "864213")
WHO_HAS_ANSWERED = ["/t/cup/manage/", "/t/cup/e/1/close/"]


@pytest.fixture
def season(start):
    private = start("club", ["ann"], {"visibility": "private", "description": "club secret"})
    private.forecast(private.event(title="club secret", hours=99), ann=0.4)
    season = start()
    season.play()
    season.sealed = season.event(hours=9)
    season.event(title="draft secret", publish=False)
    season.forecast(season.sealed, ann=0.731942, bo=0.5)
    write_rationale(season.sealed, season.entries["ann"], "sealed reasons")
    panel = planning.create_panel(
        account("organiser"),
        "cup",
        planning.Outline(title="Prices", model="constant", is_public=True),
    )
    planning.set_items(panel, Items(["Tea"], [], np.empty((1, 0))))
    planning.join(panel, account("ann"))
    planning.join(panel, account("bo"))
    planning.assign_at_random(panel, 1)
    planning.open_panel(panel, Method("erm"), timezone.now() + timedelta(days=1))
    labelling.submit_labels(panel, account("ann"), {1: 864213})
    work()
    return season


def settled_pages(client, urls=CUP_URLS):
    """A first visit asks for reports and marks things as read."""
    walk(client, urls)
    work()
    return walk(client, urls)


@pytest.mark.parametrize("reader", [None, "outsider", "bo", "organiser"])
def test_nothing_sealed_or_private_leaks(season, reader):
    secrets = [
        *SEALED,
        "73.2%",
        bytes(season.sealed.secret).hex(),
        bytes(season.tournament.secret).hex(),
    ]
    if reader != "organiser":
        secrets += [
            "club secret",
            "The club",
            "draft secret",
            "ann@example.org",
            season.tournament.join_code,
        ]
    assert not found(walk(client_of(reader)), secrets)


def test_the_walk_does_find_an_expert_s_own_secrets(season):
    seen = {secret for _, secret in found(walk(client_of("ann")), [*SEALED, "club secret"])}
    assert seen == {*SEALED, "club secret"}


@pytest.mark.parametrize("reader", ["bo", "organiser"])
def test_changing_a_sealed_forecast_changes_nothing_that_others_can_fetch(season, reader):
    client = client_of(reader)
    before = settled_pages(client, URLS)
    season.forecast(season.sealed, ann=0.01)
    work()
    assert [url for url, text in walk(client).items() if text != before[url]] == []


def test_the_live_market_shows_whole_percents_from_five_forecasters(start):
    names = ["a", "b", "c", "d", "e"]
    season = start(experts=names, scoring="average", live_market=True)
    event = season.event()
    season.forecast(event, **dict.fromkeys(names[:4], 0.731942))
    work("prices")
    assert Api()("get", "tournaments/cup/events/1/")["price"] is None
    season.forecast(event, e=0.1)
    work("prices")
    shown = Api()("get", "tournaments/cup/events/1/")
    assert (shown["price"], shown["crowd"]) == ([0.59], None)


@pytest.mark.parametrize(("reader", "changing"), [("bo", []), ("organiser", WHO_HAS_ANSWERED)])
def test_in_a_blind_part_forecasts_change_nothing_that_others_can_fetch(start, reader, changing):
    """With open forecasts, so that all of it shows once the reveal has come."""
    names = ["ann", "bo", "cy", "di", "ed", "fay"]
    terms = {"scoring": "average", "live_market": True, "blind_share": 50, "open_forecasts": True}
    season = start(experts=names, **terms)
    event = season.event(hours=8)
    client = client_of(reader)
    work()
    before = settled_pages(client)
    season.forecast(event, **{name: 0.731942 for name in names if name != "bo"})
    write_rationale(event, season.entries["ann"], "sealed reasons")
    publish_rationales(season.entries["ann"], {event.number: True})
    work()
    pages = walk(client, CUP_URLS)
    secrets = {"0.731942", "sealed reasons", "73%"}
    assert [url for url, text in pages.items() if text != before[url]] == changing
    assert not found({url: pages[url] for url in changing}, secrets)
    season.wait(hours=2)
    work()
    assert {secret for _, secret in found(walk(client, CUP_URLS), secrets)} == secrets


def test_below_the_quorum_a_live_forecast_changes_nothing_that_others_can_fetch(start):
    season = start(scoring="average", live_market=True)
    event = season.event()
    season.forecast(event, ann=0.731942, bo=0.5)
    client = client_of("bo")
    before = settled_pages(client)
    season.forecast(event, ann=0.01)
    work()
    assert [url for url, text in walk(client, CUP_URLS).items() if text != before[url]] == []


def test_a_live_price_gives_away_no_forecast_or_reason(start):
    names = ["a", "b", "c", "d", "e"]
    season = start(experts=names, scoring="average", live_market=True)
    event = season.event()
    season.forecast(event, **dict.fromkeys(names, 0.731942))
    write_rationale(event, season.entries["a"], "sealed reasons")
    work()
    pages = walk(client_of("organiser"))
    assert "73%" in pages["/t/cup/e/1/embed/"]
    assert not found(pages, [*SEALED, "73.2%"])


def test_users_text_stays_text(start):
    markup = "=1+<script>x</script>"
    account("ann")
    browser_of("ann").post("/me/", {"name": markup})
    season = start(profile={"description": f"{markup} [x](javascript:x)"})
    event = season.event(title=markup, description=markup, tags=[markup], unit=markup)
    season.forecast(event, ann=0.5)
    write_rationale(event, season.entries["ann"], markup)
    season.close(event)
    season.resolve(event, "yes", reason=markup)
    work()
    pages = {url: text for url, text in walk(client_of("organiser")).items() if "<html" in text}
    assert not found(pages, ["<script>x", 'href="javascript'])
    assert f",'{markup}," in text_of(browser_of().get(f"{season.url}leaderboard.csv"))
