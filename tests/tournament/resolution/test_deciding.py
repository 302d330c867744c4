import json
from datetime import timedelta

import numpy as np
import pytest
from django.core import mail

from forecasting.errors import InvalidInput
from forecasting.questions import Numeric
from tests.tournament.events.steps import fresh, later, refused, send
from tests.tournament.season import CHOICE, Api, browser_of, text_of, work
from tournament.draws.finalising import finalise
from tournament.resolution import scoreboard
from tournament.standings.track_record import calibration_of, track_record_of


def test_an_outcome_known_before_the_close_is_void_under_final_scoring(season):
    event = season.event()
    season.forecast(event, ann=1.0)
    season.close(event)
    assert season.resolve(event, "yes", known_at=event.opens_at).status == "void"
    assert season.losses()["Ann"] is None


def confirm(client, url, form):
    token = client.post(url, form).context["token"]
    return lambda: client.post(url, form | {"confirm": token})


def test_under_average_scoring_nothing_counts_once_the_outcome_is_known(start):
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


def test_taking_back_restores_the_standings(season):
    season.play()
    event = season.event()
    season.forecast(event, cy=1.0)
    season.close(event)
    before = season.standings()
    season.resolve(event, "yes")
    assert season.standings() != before
    season.resolve(event, action="take_back")
    assert season.standings() == before


def test_a_correction_reaches_every_page_and_the_ledger(season):
    event = season.play("no", ann=0.2)
    season.resolve(event, "yes", reason="Misread the gauge.")
    for page in ("leaderboard/", "experts/1/", "e/1/", "leaderboard.csv"):
        assert "0.64" in text_of(browser_of("ann").get(season.url + page))
    assert Api()("get", "tournaments/cup/entries/1/")["losses"] == {"1": 0.64}
    last = json.loads(season.export().splitlines()[-2])["body"]
    assert (last["losses"][1], last["reason"]) == (64 * 10**10, "Misread the gauge.")
    work()
    assert season.verify().draws == 1


def test_a_resolution_that_fails_halfway_leaves_nothing(season, monkeypatch):
    event = season.event()
    season.close(event)
    head = season.tournament.ledger_head
    resolve = confirm(
        browser_of("organiser"), f"{season.url}e/1/resolve/", {"outcome": "yes", "zone": "UTC"}
    )

    def fail(*arguments):
        raise InvalidInput("The totals could not be added.")

    monkeypatch.setattr(scoreboard.Totals, "save", fail)
    assert "The totals could not be added." in text_of(resolve())
    event.refresh_from_db()
    assert (event.status, season.tournament.ledger_head) == ("closed", head)


def test_an_annulled_event_counts_nowhere(season):
    event = season.play("a", CHOICE, ann=[0.5, 0.3, 0.2])
    season.resolve(event, action="annul")
    for page in ("", "e/1/", "experts/1/"):
        assert "Annulled" in text_of(browser_of().get(season.url + page))
    record = track_record_of(season.tournament.entries.get(number=1))
    assert (record.losses, calibration_of(season.entries["ann"])) == ({}, [])
    assert season.close(season.event()).trial_count == 0


def test_resolving_and_finalising_twice_pay_once(start, settings):
    settings.SENDS_MAIL = True
    season = start(experts=["ann"], unit="EUR", prizes=(100,))
    event = season.event()
    client = browser_of("organiser")
    season.forecast(event, ann=0.5)
    season.close(event)
    resolve = confirm(client, f"{season.url}e/1/resolve/", {"outcome": "yes", "zone": "UTC"})
    assert resolve().status_code == resolve().status_code == 302
    for _ in range(2):
        client.post(f"{season.url}manage/finalise/")
        work()
    assert (event.settlements.count(), season.verify().draws) == (1, 2)
    assert [line["total"] for line in Api()("get", "tournaments/cup/payouts/")["owed"]] == ["1.00"]
    assert sorted(each.subject.split()[0] for each in mail.outbox) == ["Result:", "The"]


def test_an_outcome_outside_the_range_is_scored(season):
    season.play("130", Numeric("0", "100"), ann=np.linspace(0, 0.5, 201).tolist())
    assert season.losses()["Ann"] == pytest.approx(1 / 12, abs=0.001)


@pytest.mark.parametrize("action", ["resolve", "annul"])
def test_an_event_that_has_not_opened_gets_no_result(season, action):
    with refused("has not opened"):
        season.resolve(season.event(opens_at=later(minutes=30)), "yes", action)


def test_an_open_event_is_not_resolved_nor_previewed(season):
    season.event()
    for preview in (True, False):
        body = {"outcome": "yes", "preview": preview}
        assert "still open" in send("post", "events/1/resolution/", body, 400)


def test_annulling_an_open_event_closes_it(season):
    event = season.event()
    season.forecast(event, ann=0.5)
    season.resolve(event, action="annul")
    assert (fresh(event).status, event.is_unsealed) == ("annulled", True)
    season.verify()


def test_an_annulment_with_no_reason_leaves_the_event_open(season):
    event = season.event()
    with refused("Give a reason"):
        season.resolve(event, action="annul", reason=" ")
    assert fresh(event).status == "open"


def test_a_correction_needs_a_reason(season):
    with refused("Give a reason"):
        season.resolve(season.play("yes"), "no", reason="")


def test_an_outcome_cannot_become_known_in_the_future(season):
    with refused("in the future"):
        season.resolve(season.play(), "no", known_at=later(hours=1))


def test_a_bandit_event_is_not_settled_before_its_draw(start):
    season = start(rule="fpl-elf-eps", planned_events=5)
    with refused("draw has not been held"):
        season.resolve(season.event(), action="annul")


def test_an_event_that_never_had_a_result_has_none_to_take_back(season):
    event = season.event()
    season.close(event)
    with refused("no result to take back"):
        season.resolve(event, action="take_back")


def test_taking_back_twice_changes_nothing(season):
    event = season.play()
    season.resolve(event, action="take_back")
    season.resolve(event, action="take_back")
    assert event.settlements.count() == 2


def test_no_result_changes_after_the_final(season):
    event = season.play()
    finalise(season.tournament)
    with refused("tournament is over"):
        season.resolve(event, "no")


def test_an_outcome_is_stored_in_its_one_spelling(season):
    event = season.event(Numeric("0", "5000"))
    season.close(event)
    season.resolve(event, "1e3")
    season.resolve(event, "1000.0")
    assert (fresh(event).outcome, event.settlements.count()) == ("1000", 1)


def test_a_batch_with_one_bad_decision_stores_none(season):
    first = season.event()
    season.close(season.event())
    decisions = [{"event": 1, "outcome": "yes"}, {"event": 2, "outcome": "maybe"}]
    refusal = send("post", "events/resolutions/", decisions, 400)
    assert refusal == "Event 2 (Will it rain?): The outcome is yes or no, not “maybe”."
    assert fresh(first).status == "closed"


def test_a_batch_scores_as_single_decisions_do(start):
    losses = []
    for slug in ("other", "cup"):
        season = start(slug=slug)
        events = [season.event(), season.event()]
        for event in events:
            season.forecast(event, ann=0.9, bo=0.3)
        season.close(events[1])
        if slug == "cup":
            send("post", "events/resolutions/", [{"event": n, "outcome": "no"} for n in (1, 2)])
        else:
            season.resolve(events[0], "no")
            season.resolve(events[1], "no")
        losses.append(season.losses())
    assert losses[0] == losses[1] != {}
    season.verify()


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"reason": "x" * 1001}, "1,001 characters"),
        ({"known_at": "0001-01-01T00:00:00Z"}, "year 1"),
    ],
)
def test_a_decision_s_reason_and_time_have_limits(season, bad, words):
    season.close(season.event())
    assert words in send("post", "events/1/resolution/", {"outcome": "yes"} | bad, 400)
