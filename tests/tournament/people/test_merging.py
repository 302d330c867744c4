import json
import random

import pytest

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from forecasting.files.people import Person
from tests.support import stranger
from tests.tournament.people.cast import PEOPLE
from tests.tournament.season import CUP, Api, account, browser_of, text_of, work
from tests.tournament.transfer.uploads import Review
from tournament.draws.finalising import finalise
from tournament.entries.admission import join
from tournament.entries.entering import exclude, remove
from tournament.entries.invites import add_to_roster, invite
from tournament.entries.matching import entries_by_address
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import writing
from tournament.privacy.accounts import delete_account
from tournament.resolution.merging import merge
from tournament.resolution.results import Decision, settle_events
from tournament.resolution.scoreboard import Totals
from tournament.standings.payouts import payouts_of
from tournament.transfer.ledger_import import import_copy

WHY = "One person."


def receipts(season, slug="cup"):
    numbers = season.tournament.draws.values_list("number", flat=True)
    urls = (f"/t/{slug}/draws/{it or 'final'}/receipt.json" for it in numbers)
    return [json.loads(browser_of().get(url).getvalue()) for url in urls]


def import_annie(season):
    season.play(bo=0.5)
    sheet = "expert,email,event,probability\nAnnie,annie@example.org,1,0.8\n"
    Review(season, forecasts=sheet).confirm()


def test_the_entry_that_stays_gains_what_it_skipped(season):
    import_annie(season)
    season.tournament.entries.get(number=4).excuses.create(event=season.event())
    browser_of("organiser").post(PEOPLE + "1/merge/?into=4", {"reason": WHY})
    assert season.losses() == pytest.approx({"Ann": 0.04, "Bo": 0.25, "Cy": 0.25})
    assert Totals(season.tournament).imported.tolist() == [0, 1, 0, 0, 0]
    assert season.entries["ann"].excuses.count() == 1
    found = season.verify()
    assert (found.counts["merge"], found.exclusions, found.corrections) == (1, 0, 0)
    record = browser_of().get(f"/t/cup/ledger/{season.tournament.ledger_length}/")
    assert "Merged into entry 1. One person." in text_of(record)


@pytest.mark.parametrize(("gone", "kept", "name"), [(1, 2, "Bo"), (2, 1, "Ann")])
def test_neither_direction_keeps_the_better_forecast(season, gone, kept, name):
    season.play("yes", ann=0.9, bo=0.2)
    season.play("no", ann=0.9, bo=0.2)
    Api("organiser")("post", f"{CUP}entries/{gone}/merge/", {"into": kept, "reason": WHY})
    assert season.losses() == pytest.approx({name: (0.64 + 0.81) / 2, "Cy": 0.25})


def test_a_closed_event_that_both_answered_needs_its_result_first(season):
    event = season.event()
    season.forecast(event, ann=0.9, bo=0.1)
    season.wait(hours=2)
    with pytest.raises(InvalidInput, match="Both entries answered event 1"):
        merge(season.tournament, 2, 1, WHY)
    season.resolve(event, "yes")
    assert merge(season.tournament, 2, 1, WHY).number == 1


def test_a_merge_shows_no_sealed_forecast_to_the_other_entry(season):
    season.forecast(season.event(), bo=0.8)
    with pytest.raises(InvalidInput, match="Entry 2 has a sealed forecast on event 1"):
        merge(season.tournament, 2, 1, WHY)
    assert merge(season.tournament, 1, 2, WHY).number == 2


def test_on_an_open_event_a_later_imported_forecast_stands(season):
    event = season.event()
    season.forecast(event, ann=0.1)
    season.wait(minutes=1)
    season.forecast(event, bo=0.8)
    season.entries["bo"].forecasts.update(is_imported=True)
    merge(season.tournament, 2, 1, WHY)
    season.close(event)
    season.resolve(event, "yes")
    assert season.losses()["Ann"] == pytest.approx(0.04)


def test_a_result_does_not_score_forecasts_that_were_read_before_a_merge(season):
    event = season.event()
    season.forecast(event, bo=0.8)
    season.close(event)
    read = submissions_of([event])
    merge(season.tournament, 2, 1, WHY)
    with writing(season.tournament, event) as ledger:
        settle_events(ledger, [(event, Decision("resolve", "yes"))], submissions=read)
    assert season.losses()["Ann"] == pytest.approx(0.04)


def test_the_prize_follows_the_merge_and_a_fee_stands(start):
    season = start(rule="top-score", unit="EUR", prizes=(100,), round_fee=1)
    season.play(bo=1.0)
    merge(season.tournament, 2, 1, WHY)
    finalise(season.tournament)
    work()
    assert [line.name for line in payouts_of(season.tournament).lines] == ["Ann", "Bo"]
    stranger.check_export(season.export())


@pytest.mark.parametrize("seed", range(2))
def test_any_merges_leave_held_draws_and_both_verifiers_whole(start, seed):
    chance = random.Random(seed)
    names = ["ann", "bo", "cy", "di", "ed"]
    season = start(experts=names, scoring=["final", "average"][seed % 2])
    for _ in range(3):
        for action in chance.choices(["resolve", "resolve", "annul"], k=2):
            event = season.event()
            season.forecast(event, **{it: chance.random() for it in chance.sample(names, 2)})
            season.close(event)
            season.resolve(event, chance.choice(["yes", "no"]), action)
        before = receipts(season)
        gone = chance.choice(names)
        names.remove(gone)
        pair = (season.entries[it].number for it in (gone, chance.choice(names)))
        merge(season.tournament, *pair, WHY)
        assert receipts(season) == before
    season.resolve(event, "no", known_at=event.closes_at)
    finalise(season.tournament)
    work()
    assert (season.verify().counts["merge"], season.verify().draws) == (3, 7)
    stranger.check_export(season.export())
    copy = import_copy(season.export(), "copy", "public", [])
    assert receipts(season, "copy") == receipts(season)
    assert Totals(copy).answered.tolist() == Totals(season.tournament).answered.tolist()
    assert copy.entries.listed().count() == 2


def test_the_address_that_went_leads_to_the_entry_that_stays(season):
    import_annie(season)
    merge(season.tournament, 4, 1, WHY)
    found = entries_by_address(season.tournament, ["annie@example.org"])
    assert found == {"annie@example.org": season.entries["ann"]}
    assert invite(season.tournament, ["annie@example.org"]) == 0
    assert season.tournament.invites.get().entry.number == 1
    with pytest.raises(NotAllowed, match="merged your entry"):
        join(season.tournament, account("annie"))


def test_so_does_the_name_that_went(season):
    season.play(bo=0.5)
    season.play(bo=0.5)
    Review(season, forecasts="expert,event,probability\nAnnie,1,0.8\n").confirm()
    merge(season.tournament, 4, 1, WHY)
    Review(season, forecasts="expert,event,probability\nAnnie,2,0.8\n").confirm()
    assert season.losses()["Ann"] == pytest.approx(0.04)


def test_deleting_the_account_also_forgets_the_entry_that_went(season):
    import_annie(season)
    merge(season.tournament, 4, 1, WHY)
    delete_account(account("ann"))
    assert b"Annie" not in season.export()
    assert not season.tournament.entries.exclude(claim_address="").exists()


def both_on_the_roster(season):
    add_to_roster(season.tournament, [Person("", f"{it}@example.org") for it in ("ann", "bo")])


REFUSED = {
    "reason": (lambda _: None, (2, 1, " ")),
    "two different": (lambda _: None, (1, 1, WHY)),
    "was removed": (lambda it: remove(it.tournament, 1), (2, 1, WHY)),
    "or merged": (lambda it: merge(it.tournament, 2, 3, WHY), (2, 1, WHY)),
    "is excluded": (lambda it: exclude(it.tournament, 2, "Copied."), (2, 1, WHY)),
    "the one to keep": (import_annie, (1, 4, WHY)),
    "two people on the roster": (both_on_the_roster, (2, 1, WHY)),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_merge_that_is_not_allowed_says_why(season, reason):
    prepare, arguments = REFUSED[reason]
    prepare(season)
    with pytest.raises(InvalidInput, match=f"(?i){reason}"):
        merge(season.tournament, *arguments)


def test_a_bandit_has_no_merges(start):
    with pytest.raises(InvalidInput, match="Bandit mode"):
        merge(start(rule="fpl-elf-eps", planned_events=5).tournament, 2, 1, WHY)


def test_merges_stop_before_the_export_is_too_large_to_verify(season, monkeypatch):
    season.event()
    monkeypatch.setattr(limits, "PAIRS", 1)
    with pytest.raises(InvalidInput, match="too large"):
        merge(season.tournament, 2, 1, WHY)
