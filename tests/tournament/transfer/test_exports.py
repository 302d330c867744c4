import csv
import io

import pytest
from django.test import Client

from tests.tournament.season import Api, account, browser_of, work
from tournament.entries.models import Entry
from tournament.experts.tokens import issue_token
from tournament.tournaments.models import Tournament
from tournament.transfer import csv_tables


def download(name, slug="cup", client=None):
    return b"".join((client or browser_of()).get(f"/t/{slug}/{name}.csv").streaming_content)


def rows_of(name, slug="cup", client=None):
    return list(csv.DictReader(io.StringIO(download(name, slug, client).decode("utf-8-sig"))))


def test_namesakes_join_by_their_entry_numbers(season):
    season.play(ann=0.9, bo=0.2, cy=0.5)
    Entry.objects.update(name="Alex Kim")
    people = {
        name: {(row["entry"], row["expert"]) for row in rows_of(name)}
        for name in ("leaderboard", "forecasts", "losses")
    }
    assert people["leaderboard"] == people["forecasts"] == people["losses"]
    assert people["losses"] == {(number, "Alex Kim") for number in "123"}


def test_losses_include_those_who_did_not_answer(season):
    event = season.event()
    season.forecast(event, ann=0.9)
    season.close(event)
    season.resolve(event, "yes")
    found = [(row["event"], float(row["loss"]), row["answered"]) for row in rows_of("losses")]
    assert found == [("1", 0.01, "True"), ("1", 0.25, "False"), ("1", 0.25, "False")]


def test_reasons_are_exported_only_after_the_close(season):
    event = season.event()
    body = {"event": 1, "probability": 0.7, "rationale": "=Clouds"}
    Api("bo")("post", "tournaments/cup/forecasts/", body)
    assert rows_of("reasons") == []
    season.close(event)
    assert [(row["entry"], row["event"], row["reason"]) for row in rows_of("reasons")] == [
        ("2", "1", "'=Clouds")
    ]


def test_prices_are_exported_only_once_they_are_public(season):
    event = season.event()
    season.forecast(event, ann=0.7, bo=0.7, cy=0.7)
    work()
    assert rows_of("prices") == []
    season.close(event)
    work()
    assert {(row["event"], row["price"]) for row in rows_of("prices")} == {("1", "0.7")}


def test_a_download_misses_no_row_between_its_pages(season, monkeypatch):
    event = season.event()
    for percent in range(70):
        season.forecast(event, ann=percent / 100, bo=0.5, cy=0.5)
    season.close(event)
    monkeypatch.setattr(csv_tables, "_PAGE", 2)
    assert len(rows_of("forecasts")) == 210


def test_a_download_is_limited_in_rate(season, settings):
    settings.API_RATE = 1
    season.play()
    assert 429 in {browser_of("cy").get("/t/cup/forecasts.csv").status_code for _ in range(3)}


def test_a_token_opens_a_private_tournament_s_tables(start):
    start(profile={"visibility": "private"}).play()
    with_token = Client(
        headers={"Authorization": f"Token {issue_token(account('ann'), 'x', 'forecast')}"}
    )
    assert Client().get("/t/cup/events.csv").status_code == 404
    assert len(rows_of("events", client=with_token)) == 1


@pytest.mark.parametrize("name", ["leaderboard", "payouts", "forecasts", "losses", "reasons"])
def test_a_class_that_shows_only_its_top_keeps_its_tables_for_organisers(season, name):
    Tournament.objects.update(shown_places=1)
    clients = browser_of("ann"), Api("organiser", "forecast").client, Api("organiser").client
    assert [each.get(f"/t/cup/{name}.csv").status_code for each in clients] == [403, 403, 200]


def test_only_organisers_get_the_addresses_of_those_who_are_owed(start):
    start(round_fee=100, unit="EUR").play()
    assert "@" not in download("payouts", client=browser_of("ann")).decode()
    assert "@example.org" in rows_of("payouts", client=browser_of("organiser"))[0]["address"]


def test_an_unknown_token_is_refused_and_not_taken_for_a_visitor(season):
    refusal = Client(headers={"Authorization": "Token tc_x"}).get("/t/cup/events.csv")
    assert refusal.status_code == 401
    assert b"token is" in refusal.content
