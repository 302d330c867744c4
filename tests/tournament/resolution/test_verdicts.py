import json
from datetime import timedelta

import numpy as np
import pytest
from django.core import mail

from forecasting.errors import InvalidInput
from forecasting.questions import Numeric
from tests.tournament.season import CHOICE, Api, browser_of, text_of, work
from tournament.resolution import scoreboard
from tournament.standings.track_record import track_record_of


def test_an_outcome_known_before_the_close_is_void_under_final_scoring(season):
    event = season.event()
    season.forecast(event, ann=1.0)
    season.close(event)
    assert season.resolve(event, "yes", known_at=event.opens_at).status == "void"
    assert season.losses()["Ann"] is None


def confirm(client, url, form):
    token = client.post(url, form).context["token"]
    return lambda: client.post(url, form | {"confirm": token})


def test_known_early(start):
    season = start(scoring="average")
    event = season.event(hours=4)
    season.clock.move_to(event.opens_at)
    season.forecast(event, ann=0.3)
    season.wait(hours=2, minutes=5)
    season.forecast(event, ann=0.99)
    season.close(event)
    season.resolve(event, "yes", known_at=event.opens_at + timedelta(hours=2))
    assert season.losses()["Ann"] == pytest.approx(0.49 / 2)
    assert text_of(browser_of("ann").get(f"{season.url}e/1/")).count("Too late") == 1
    assert season.verify().draws == 1


def test_taking_back(season):
    season.play()
    event = season.event()
    season.forecast(event, cy=1.0)
    season.close(event)
    before = season.standings()
    season.resolve(event, "yes")
    assert season.standings() != before
    season.resolve(event, action="take_back")
    assert season.standings() == before


def test_correction(season):
    event = season.play("no", ann=0.2)
    season.resolve(event, "yes", reason="Misread the gauge.")
    for page in ("leaderboard/", "experts/1/", "e/1/", "leaderboard.csv"):
        assert "0.64" in text_of(browser_of("ann").get(season.url + page))
    assert Api()("get", "tournaments/cup/entries/1/")["losses"] == {"1": 0.64}
    last = json.loads(season.export().splitlines()[-2])["body"]
    assert (last["losses"][1], last["reason"]) == (64 * 10**10, "Misread the gauge.")
    work()
    assert season.verify().draws == 1


def test_half_done(season, monkeypatch):
    event = season.event()
    season.close(event)
    head = season.tournament.ledger_head
    send = confirm(
        browser_of("organiser"), f"{season.url}e/1/resolve/", {"outcome": "yes", "zone": "UTC"}
    )

    def fail(*arguments):
        raise InvalidInput("The totals could not be added.")

    monkeypatch.setattr(scoreboard.Totals, "save", fail)
    assert "The totals could not be added." in text_of(send())
    event.refresh_from_db()
    assert (event.status, season.tournament.ledger_head) == ("closed", head)


def test_annulment(season):
    event = season.play("a", CHOICE, ann=[0.5, 0.3, 0.2])
    season.resolve(event, action="annul")
    for page in ("", "e/1/", "experts/1/"):
        assert "Annulled" in text_of(browser_of().get(season.url + page))
    record = track_record_of(season.tournament.entries.get(number=1))
    assert (record.losses, record.calibration) == ({}, [])
    assert season.close(season.event()).lottery_count == 0


def test_twice(start, settings):
    settings.SENDS_MAIL = True
    season = start(experts=["ann"], unit="EUR", prizes=(100,))
    event, client = season.event(), browser_of("organiser")
    season.forecast(event, ann=0.5)
    season.close(event)
    send = confirm(client, f"{season.url}e/1/resolve/", {"outcome": "yes", "zone": "UTC"})
    assert send().status_code == send().status_code == 302
    for _ in range(2):
        client.post(f"{season.url}manage/finalise/")
        work()
    assert (event.settlements.count(), season.verify().draws) == (1, 2)
    assert [line["total"] for line in Api()("get", "tournaments/cup/payouts/")["owed"]] == ["1.00"]
    assert sorted(each.subject.split()[0] for each in mail.outbox) == ["Result:", "The", "You"]


GRID = np.linspace(0, 1, 201)


def test_range(season):
    season.play("130", Numeric("0", "100"), ann=(GRID / 2).tolist())
    assert season.losses()["Ann"] == pytest.approx(((GRID / 2) ** 2).mean())
