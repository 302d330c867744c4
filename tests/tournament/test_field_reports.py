"""Faults that users met on other platforms. The slider's is in tests/system/test_browser.py."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forecasting.errors import InvalidInput
from forecasting.files.contest import read_contest
from forecasting.files.rows import Upload
from forecasting.quantiles import GRID
from forecasting.questions import MultipleChoice, Numeric
from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.draws import outlook
from tournament.draws.profile import record_of
from tournament.events import scoreboard
from tournament.events.admission import invite
from tournament.events.entries import add_entries
from tournament.events.ledger import writing
from tournament.events.models import Entry, Forecast
from tournament.events.privacy import delete_account
from tournament.transfer.contests import import_contest

CHOICE = MultipleChoice(("a", "b", "c"))


def post_event(season, closes, **fields):
    form = {
        "title": "Rain?",
        "kind": "binary",
        "closes_at": closes,
        "due_at": "2028-01-01T00:00",
        "zone": "UTC",
    }
    return browser_of("organiser").post(f"{season.url}manage/events/new/", form | fields)


def confirm(client, url, form):
    token = client.post(url, form).context["token"]
    return lambda: client.post(url, form | {"confirm": token})


def test_daylight_saving(season):
    post_event(season, "2027-07-01T17:00", zone="America/New_York")
    assert "may not exist" in text_of(
        post_event(season, "2027-03-14T02:30", zone="America/New_York")
    )
    assert season.tournament.events.get().closes_at == datetime(2027, 7, 1, 21, tzinfo=UTC)


@pytest.mark.parametrize(
    ("opens", "closes", "words"),
    [
        ("", "2026-01-01T00:00", "The close is in the past."),
        ("2027-06-02T00:00", "2027-06-01T00:00", "The close must come after the opening."),
    ],
)
def test_order_of_dates(season, opens, closes, words):
    assert words in text_of(post_event(season, closes, opens_at=opens))
    body = {
        "title": "Rain?",
        "closes_at": f"{closes}:00Z",
        "opens_at": f"{opens}:00Z" if opens else None,
    }
    assert (
        Api("organiser")("post", "tournaments/cup/events/", body, 400)["error"]["message"] == words
    )
    file = Upload("events.csv", f"event,opens_at,closes_at\na,{opens},{closes}".encode())
    with pytest.raises(InvalidInput, match=words):
        import_contest(season.tournament, read_contest(file, None))
    assert not season.tournament.events.exists()


def test_deadline(season):
    season.clock.move_to(season.event().closes_at + timedelta(seconds=1))
    refusal = Api("ann")(
        "post", "tournaments/cup/forecasts/", {"event": 1, "probability": 0.5}, 409
    )
    assert refusal["error"]["code"] == "not_open"
    assert not Forecast.objects.exists()


def test_silent_failure(season):
    season.event(hours=1), season.event(hours=5)
    client, url = browser_of("ann"), f"{season.url}forecast/"
    shown = {
        f"e{slip.event.number}-was": slip.shown_values
        for slip, _ in client.get(url).context["rows"]
    }
    season.wait(hours=2)
    page = text_of(client.post(url, shown | {"e1-0": "37", "e2-0": "64"}))
    assert "Not saved. This event closed" in page
    assert 'value="37"' in page
    assert [(it.event.number, it.probabilities[0]) for it in Forecast.objects.all()] == [(2, 0.64)]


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


def test_race(season, monkeypatch):
    event, work_out = season.play(), outlook.regret_of

    def taken_back_meanwhile(*arguments):
        season.resolve(event, action="take_back")
        return work_out(*arguments)

    monkeypatch.setattr(outlook, "regret_of", taken_back_meanwhile)
    work("outlooks")
    assert {(row.mean_loss, row.odds, row.rank_range) for row in season.standings().values()} == {
        (None,) * 3
    }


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
    record = record_of(season.tournament.entries.get(number=1))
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


def test_ties(season):
    season.play("no", ann=0.3, bo=0.5, cy=0.6)
    season.play("no", ann=0.4, bo=0.0, cy=0.0)
    assert [row.rank for row in season.standings().values()] == [1, 1, 3]


def test_ends(season):
    for probability in (0.0, 0.01, 1.0):
        season.play(ann=probability)
    record = record_of(season.tournament.entries.get(number=1))
    assert list(record.losses.values()) == [1, 0.9801, 0]
    assert sum(count for *_, count in record.calibration) == season.standings()["Ann"].answered == 3
    assert "0%" in text_of(browser_of().get(f"{season.url}e/1/"))


@pytest.mark.parametrize("experts", [[], ["ann"]])
@pytest.mark.parametrize("prize_kind", ["ranked", "split", "no-draw"])
def test_tiny_field(start, experts, prize_kind):
    season = start(experts=experts, rule="elf", unit="EUR", prize_kind=prize_kind, prizes=(100,))
    event = season.event()
    season.close(event)
    season.resolve(event, "yes")
    Api("organiser")("post", "tournaments/cup/finalise/")
    work(), work()
    assert Api()("get", "tournaments/cup/payouts/")["not_awarded"] == (
        "0.00" if experts else "1.00"
    )
    for page in ("leaderboard/", "regret/", "results/", "rules/", "draws/final/"):
        assert browser_of().get(season.url + page).status_code == 200
    assert season.verify().draws == 2


def test_crowd_sum(season):
    season.play("a", CHOICE, ann=[0.8, 0.1, 0.1], bo=[0.1, 0.8, 0.1], cy=[0.1, 0.1, 0.8])
    assert Api()("get", "tournaments/cup/events/1/")["crowd"] == pytest.approx(
        [1 / 3] * 3, abs=1e-6
    )


@pytest.mark.parametrize(
    ("values", "status"), [("NaN,0,0", 400), ("0.5,0.3,0.1", 400), ("0.3333,0.3333,0.3333", 201)]
)
def test_bad_numbers(season, values, status):
    season.event(CHOICE)
    Api("ann")(
        "post", "tournaments/cup/forecasts/", f'{{"event": 1, "probabilities": [{values}]}}', status
    )
    assert Forecast.objects.exists() == (status == 201)


def test_range(season):
    season.play("130", Numeric("0", "100"), ann=(GRID / 2).tolist())
    assert season.losses()["Ann"] == pytest.approx(((GRID / 2) ** 2).mean())


def test_deleted_account(start):
    season = start(rule="top-score", unit="EUR", prizes=(100,))
    season.play()
    Api("organiser")("post", "tournaments/cup/finalise/")
    work()
    delete_account(account("ann"))
    assert season.losses() == {"Deleted account": 0.01, "Bo": 0.16, "Cy": 0.64}
    assert b"Ann" not in season.export()
    assert "Ann" not in text_of(browser_of().get(f"{season.url}results/"))
    assert season.verify().draws == 2


def test_two_identities(start):
    season = start(experts=[], profile={"admission": "invite"})
    assert invite(season.tournament, ["Ann@example.org", "ann@EXAMPLE.org"]) == 1
    code = {"code": season.tournament.invites.get().code}
    Api("bo")("post", "tournaments/cup/entries/", code, 403)
    assert Api("ann")("post", "tournaments/cup/entries/", code) == {"entry": 1}
    assert (
        "already been used"
        in Api("ann")("post", "tournaments/cup/entries/", code, 403)["error"]["message"]
    )


def test_mail_flood(season, settings):
    settings.SENDS_MAIL = True
    browser_of("ann").post("/me/", {"name": "Ann", "mail_results": "on"})
    event = season.event()
    work("reminders"), work("notices")
    for update in range(40):
        season.forecast(event, ann=update / 40)
    season.close(event)
    season.resolve(event, "yes")
    work(), work()
    browser_of().post("/accounts/password/reset/", {"email": "ann@example.org"})
    subjects = [each.subject for each in mail.outbox if each.to == ["ann@example.org"]]
    assert subjects == ["Result: Will it rain?", "Password Reset Email"]
    assert [each.subject for each in mail.outbox if each.to == ["bo@example.org"]] == [
        "Events that close soon"
    ]


PAGES = (
    "",
    "leaderboard/",
    "regret/",
    "results/",
    "rules/",
    "ledger/",
    "forecast/",
    "e/2/",
    "draws/2/",
    "experts/1/",
    "manage/",
    "manage/people/",
)
ENDPOINTS = (
    "leaderboard/?limit=5000",
    "events/",
    "forecasts/",
    "entries/",
    "draws/",
    "ledger/",
    "payouts/",
)


def test_slow_board(start):
    season = start(unit="EUR", round_fee=1)
    Api("organiser")("post", "tournaments/cup/entries/", {})
    urls = [season.url + it for it in PAGES] + [f"/api/v1/tournaments/cup/{it}" for it in ENDPOINTS]

    def query_counts():
        season.event(hours=1000)
        work()
        client, counts = browser_of("organiser"), {}
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            counts[url] = len(queries)
        return counts

    season.play(), season.play()
    few = query_counts()
    with writing(season.tournament) as ledger:
        add_entries(ledger, [Entry(name=f"Entry {number}") for number in range(3000)])
    for _ in range(5):
        season.play(), season.event(hours=1000)
    assert query_counts() == few
