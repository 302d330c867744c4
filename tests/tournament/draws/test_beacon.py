import io
from datetime import timedelta

import pytest
from django.template import Context, Template
from django.test import RequestFactory

from forecasting.errors import BeaconUnavailable, InvalidInput
from forecasting.receipts import beacon
from forecasting.receipts.verify import verify
from tests.support import stranger
from tests.support.loopback import DRAND_ROUNDS, drand_relay
from tests.tournament.draws.helpers import end
from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.draws.backlog import overdue_draws
from tournament.draws.beacons import fetch_due_rounds, paste_signature
from tournament.draws.finalising import finalise
from tournament.pages.access import Visit

ROUND = 12040883
DUE = beacon.due_at(ROUND)


@pytest.fixture
def season(clock, start):
    """Its one event has closed, and its draw waits for ROUND."""
    clock.move_to(DUE - timedelta(hours=1, minutes=1, seconds=3))
    season = start(beacon=True, unit="EUR", prizes=(100,))
    season.first = season.event()
    season.forecast(season.first, ann=0.5, bo=0.6)
    return season


def notice(season, reader, number=""):
    request = RequestFactory().get("/")
    request.user = account(reader)
    tag = Template("{% load draws %}{% awaited_beacon " + str(number) + " %}")
    return " ".join(tag.render(Context({"visit": Visit(request, season.tournament)})).split())


def ask_relay(season, settings, signatures):
    season.close(season.first)
    season.wait(minutes=2)
    with drand_relay(signatures) as settings.DRAND_RELAY:
        work("beacons")
    work("closes")


def test_a_draw_is_held_once_its_round_arrives(season, settings):
    ask_relay(season, settings, DRAND_ROUNDS)
    assert (season.verify().draws, season.verify().beacon) == (1, True)
    stranger.check_export(season.export())


@pytest.mark.parametrize(
    ("relayed", "reason"), [({}, "did not give"), ({ROUND: DRAND_ROUNDS[42]}, "false signature")]
)
def test_a_draw_waits_for_a_true_round_and_says_why(season, settings, relayed, reason):
    ask_relay(season, settings, relayed)
    assert season.verify().pending_draws == 1
    assert reason in notice(season, "organiser", 1)
    assert "The server could not get that number." in notice(season, "ann", 1)


def test_no_round_is_fetched_before_it_is_due(season, monkeypatch):
    monkeypatch.setattr(beacon, "fetch", pytest.fail)
    season.close(season.first)
    fetch_due_rounds()
    assert season.verify().pending_draws == 1


def test_a_dead_relay_is_asked_only_a_few_times_in_a_sweep(season, monkeypatch):
    asked = []

    def fetch(relay, number):
        asked.append(number)
        raise BeaconUnavailable("Down.")

    monkeypatch.setattr(beacon, "fetch", fetch)
    season.close([season.event(hours=hours) for hours in range(2, 7)][-1])
    season.wait(minutes=2)
    fetch_due_rounds()
    assert (len(asked), season.tournament.draws.filter(waiting_reason="Down.").count()) == (3, 6)


@pytest.mark.parametrize("pause", [0, 3600])
def test_pausing_the_worker_does_not_change_a_round_s_beacon_round(season, pause):
    season.wait(hours=1, seconds=pause)
    assert season.close(season.first).beacon_round == ROUND


@pytest.mark.parametrize("pause", [0, 3600])
def test_pausing_the_worker_does_not_change_the_final_s_beacon_round(season, pause):
    season.resolve(season.first, action="annul")
    season.clock.move_to(DUE - timedelta(minutes=10, seconds=2))
    finalise(season.tournament)
    season.wait(seconds=pause)
    assert end(season).beacon_round == ROUND


@pytest.mark.parametrize(("least_prize", "waits"), [(0, False), (50, True)])
def test_a_purse_split_by_bankroll_waits_only_if_lots_are_drawn(start, least_prize, waits):
    purse = {"unit": "EUR", "prize_kind": "split", "prizes": (100,), "least_prize": least_prize}
    season = start(beacon=True, final_rule="market", **purse)
    season.play()
    assert end(season).awaits_beacon == waits
    season.verify()
    stranger.check_export(season.export())


def test_the_final_is_not_held_without_its_round(season):
    season.resolve(season.first, action="annul")
    assert not end(season).is_held


def test_the_head_shown_while_the_final_waits_pins_it(season):
    season.resolve(season.first, action="annul")
    season.clock.move_to(DUE - timedelta(minutes=10, seconds=2))
    end(season)
    head = season.tournament.ledger_head
    assert head in notice(season, "ann", 0)
    season.wait(minutes=11)
    paste_signature(season.tournament, ROUND, DRAND_ROUNDS[ROUND])
    end(season)
    assert "the result was not chosen" in verify(io.BytesIO(season.export()), head=head).proved[-1]
    assert "fixed in time" in season.verify().not_proved[-1]


def test_a_count_after_its_beacon_round_is_reported(season, settings):
    season.wait(hours=2)
    ask_relay(season, settings, DRAND_ROUNDS)
    assert "recorded after their beacon round" in season.verify().not_proved[-1]


def test_a_draw_that_waits_as_planned_is_not_overdue(season):
    season.close(season.first)
    season.wait(seconds=90)
    assert not overdue_draws().exists()
    season.wait(seconds=60)
    assert overdue_draws().exists()


class TestPastingASignature:
    @pytest.fixture(autouse=True)
    def unreachable(self, season, settings):
        ask_relay(season, settings, {})

    def test_only_organisers_are_offered_it(self, season):
        assert "Paste" in notice(season, "organiser")
        assert "Paste" not in notice(season, "ann")

    def test_the_relay_s_whole_reply_will_do(self, season):
        reply = f'{{"round":{ROUND},"randomness":"{"a" * 64}","signature":"{DRAND_ROUNDS[ROUND]}"}}'
        form = {"round": ROUND, "signature": reply}
        browser_of("organiser").post(f"{season.url}draws/beacon/", form)
        work("closes")
        assert season.verify().draws == 1

    @pytest.mark.parametrize(
        ("text", "cause"), [(DRAND_ROUNDS[42], "not drand&#x27;s"), ("abc", "96 digits")]
    )
    def test_another_signature_is_refused(self, season, text, cause):
        form = {"round": ROUND, "signature": text}
        page = browser_of("organiser").post(f"{season.url}draws/beacon/", form)
        assert cause in text_of(page)
        assert [each["round"] for each in Api()("get", "tournaments/cup/beacon/")] == [ROUND]

    def test_another_round_is_refused(self, season):
        with pytest.raises(InvalidInput, match="No draw"):
            paste_signature(season.tournament, 42, DRAND_ROUNDS[42])
