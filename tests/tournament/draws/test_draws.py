import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.receipts import beacon
from forecasting.receipts.verify import verify
from forecasting.rules import RULES
from tests.support.loopback import DRAND_ROUNDS, drand_relay
from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.draws import finals
from tournament.draws.finalising import finalise
from tournament.draws.reading import receipt_of
from tournament.draws.tasks import hold_closes
from tournament.entries.admission import join
from tournament.entries.entering import exclude
from tournament.forecasts.submitting import OffersRefused
from tournament.standings.payouts import payouts_of


@pytest.mark.parametrize("experts", [[], ["ann"]])
@pytest.mark.parametrize("prize_kind", ["ranked", "split", "no-draw"])
def test_tiny_field(start, experts, prize_kind):
    season = start(experts=experts, rule="elf", unit="EUR", prize_kind=prize_kind, prizes=(100,))
    event = season.event()
    season.forecast(event, **dict.fromkeys(experts, 0.5))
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


FULL_INFORMATION = [name for name, rule in RULES.items() if not rule.is_bandit]


def inputs(draw):
    return json.loads(receipt_of(draw))["inputs"]


def end(season):
    finalise(season.tournament)
    work("long_draws")
    work("long_draws")
    return payouts_of(season.tournament)


@pytest.mark.parametrize("rule", FULL_INFORMATION)
def test_a_whole_season_verifies_and_every_page_shows(start, rule):
    season = start(rule=rule, unit="EUR", round_fee=500, prizes=(10_000, 2_550))
    for _ in range(9):
        season.play()
    payouts = end(season)
    work()
    assert (payouts.fees, payouts.prizes) == (9 * 500, 12_550)
    assert season.verify().draws == 10
    for page in (
        "",
        "rules/",
        "honesty/",
        "results/",
        "regret/",
        "draws/9/",
        "draws/final/",
        "e/9/",
    ):
        assert RULES[rule].label() in text_of(browser_of().get(season.url + page))
    receipt = browser_of().get(f"{season.url}draws/final/receipt.json").content
    assert verify(io.BytesIO(receipt)).name == "cup/final"


def test_a_draw_is_held_once_however_often_its_task_runs(season):
    event = season.event()
    season.forecast(event, ann=0.5, bo=0.5)
    season.close(event)
    head = season.tournament.ledger_head
    hold_closes(season.tournament.pk)
    work()
    assert (season.tournament.draws.count(), season.tournament.ledger_head) == (1, head)


def test_the_pool_is_the_eligible_experts_who_answered(season):
    season.entries["organiser"] = join(season.tournament, account("organiser"))
    event = season.event()
    season.forecast(event, ann=0.5, bo=0.5, organiser=0.5)
    exclude(season.tournament, 2, "Two accounts.")
    assert inputs(season.close(event))["pool"] == [1]


def test_an_empty_pool_selects_nobody(season):
    assert season.close(season.event()).selected is None
    assert "Nobody" in text_of(browser_of().get(f"{season.url}e/1/"))


def test_a_late_worker_draws_on_what_stood_at_the_close(season):
    first = season.play()
    second = season.event()
    season.forecast(second, ann=0.5, bo=0.5)
    season.wait(hours=2)
    season.resolve(first, "no")
    exclude(season.tournament, 2, "Too late to matter.")
    receipt = json.loads(receipt_of(season.close(second)))
    assert (receipt["inputs"]["pool"], receipt["losses"][0][:2]) == ([1, 2], [10**10, 16 * 10**10])
    assert season.verify().draws == 2


def test_a_lottery_waits_for_its_due_date(season):
    early = season.event(hours=1, due=48)
    season.forecast(early, ann=0.9)
    season.close(early)
    season.resolve(early, "yes")
    assert season.losses()["Ann"] == 0.01
    assert inputs(season.close(season.event()))["lotteries"] == []
    assert inputs(season.close(season.event(hours=50)))["lotteries"] == [1]


def test_a_group_is_one_lottery_and_is_fixed_when_it_opens(season):
    opens = timezone.now() + timedelta(minutes=10)
    members = [season.event(group="vote", opens_at=opens) for _ in range(2)]
    season.wait(minutes=20)
    with pytest.raises(InvalidInput, match="were fixed"):
        season.event(group="vote")
    season.forecast(members[0], ann=0.8)
    season.close(members[1])
    season.resolve(members[0], "yes")
    season.resolve(members[1], action="annul")
    later = season.event()
    season.forecast(later, ann=0.5)
    assert json.loads(receipt_of(season.close(later)))["losses"][0][0] == 2 * 10**10


def test_a_latecomer_is_uninformed_on_earlier_events(season):
    season.play()
    join(season.tournament, account("di"))
    assert season.losses()["Di"] == 0.25


def test_a_split_prize_is_the_same_in_any_number_of_parts(start, monkeypatch):
    monkeypatch.setattr(finals, "BATCHES_PER_PART", 1)
    season = start(
        experts=[f"e{n}" for n in range(80)], unit="EUR", prize_kind="split", prizes=(100_001,)
    )
    season.play(**dict.fromkeys(season.entries, 0.5))
    assert end(season).prizes == 100_001
    assert season.tournament.draws.get(number=0).parts.count() == 3
    assert season.verify().draws == 2


def test_a_no_draw_prize_follows_the_losses(start):
    season = start(experts=["ann", "bo"], unit="EUR", prize_kind="no-draw", prizes=(10_000,))
    season.play(ann=1.0, bo=0.4)
    assert [(line.name, line.prize) for line in end(season).lines] == [("Ann", 6800), ("Bo", 3200)]


def test_the_final_needs_the_required_share(start):
    season = start(required_share=60, unit="EUR", prizes=(300, 200))
    season.play(ann=0.5, bo=0.5)
    season.play(ann=0.5)
    payouts = end(season)
    assert ([line.name for line in payouts.lines], payouts.not_awarded) == (["Ann"], 200)
    with pytest.raises(InvalidInput, match="is over"):
        season.event()


class TestBanditMode:
    @pytest.fixture
    def season(self, start):
        return start(rule="fpl-elf-eps", epsilon=500_000, unit="EUR", round_fee=100)

    def opened(self, season):
        event = season.event()
        work("closes")
        event.refresh_from_db()
        return event, event.asked.name.lower()

    def test_only_the_selected_expert_is_asked_and_told(self, season):
        event, asked = self.opened(season)
        rival = next(name for name in season.entries if name != asked)
        with pytest.raises(OffersRefused, match="Only the selected"):
            season.forecast(event, **{rival: 0.5})
        assert "You were selected" in text_of(browser_of(asked).get(f"{season.url}forecast/"))
        assert "not been selected" in text_of(browser_of(rival).get(f"{season.url}forecast/"))

    def test_the_coin_is_secret_until_the_close(self, season):
        event, asked = self.opened(season)
        assert b"explored" not in season.export()
        assert bytes(event.secret).hex().encode() not in season.export()
        Api(asked)("get", "tournaments/cup/draws/1/", expect=404)
        season.close(event)
        assert Api()("get", "tournaments/cup/draws/1/")["explored"] in (True, False)

    def test_a_season_draws_on_explored_rounds_alone(self, season):
        explored = []
        for number in range(1, 13):
            event, asked = self.opened(season)
            if number > 1:
                season.forecast(event, **{asked: 0.7})
            draw = season.close(event)
            assert (inputs(draw)["lotteries"], draw.fee) == (explored, 100 * (number > 1))
            explored = explored + [number] * draw.explored
            season.resolve(event, "yes")
        end(season)
        work()
        assert season.verify().draws == 13
        assert "95% interval" in text_of(browser_of().get(f"{season.url}regret/"))

    def test_no_groups_and_no_latecomers(self, season):
        with pytest.raises(InvalidInput, match="no groups"):
            season.event(group="g")
        self.opened(season)
        with pytest.raises(InvalidInput, match="roster was fixed"):
            join(season.tournament, account("di"))


def test_a_draw_waits_for_a_true_beacon_round(clock, start, settings):
    number = 12040883
    clock.move_to(beacon.due_at(number) - timedelta(hours=1, seconds=63))
    season = start(beacon=True)
    event = season.event()
    season.forecast(event, ann=0.5, bo=0.6)
    assert season.close(event).beacon_round == number
    season.wait(minutes=2)
    for relayed, reason in (({}, "did not give"), ({number: DRAND_ROUNDS[42]}, "false signature")):
        with drand_relay(relayed) as settings.DRAND_RELAY:
            work()
        assert reason in text_of(browser_of().get(f"{season.url}e/1/"))
        assert season.verify().pending_draws == 1
    with drand_relay(DRAND_ROUNDS) as settings.DRAND_RELAY:
        work("beacons")
    work()
    assert (season.verify().draws, season.verify().beacon) == (1, True)
