"""What cannot be refused must be reported."""

import sys
from datetime import datetime, timedelta

import pytest

from forecasting.errors import InvalidInput, VerificationFailed
from forecasting.receipts import beacon
from tests.forecasting.receipts.files import EXPORTS, GOLDEN, RECEIPTS, check, lines_of, place_of
from tests.forecasting.receipts.ledgers import (
    annulment,
    close,
    event,
    export,
    record,
    result,
    start,
)
from tests.support import stranger
from tests.support.tampering import rechained, with_field


def claims(sentences):
    return " ".join(sentences)


@pytest.mark.parametrize(("minute", "late"), [(30, 0), (31, 1), (72 * 60, 1)])
def test_a_late_count_is_reported(minute, late):
    assert check(export(*start(), event(), close(minute))).late_records == late


def test_imported_history_is_not_late():
    assert check(export(*start(), event(imported=True), close(999))).late_records == 0


def test_exclusions_are_counted():
    exclusions = [record(1, "exclusion", entry=entry, reason="") for entry in (1, 2)]
    assert check(export(*start(), *exclusions)).exclusions == 2


def test_annulments_voids_and_corrections_are_counted_apart():
    results = result(), result(known=15, status="void", losses=[]), annulment(), result()
    found = check(export(*start(), event(), close(), *results))
    assert (found.annulments, found.voids, found.corrections) == (1, 1, 2)


def test_a_take_back_and_its_new_result_are_one_correction():
    results = result(), annulment(status="taken_back"), result()
    assert check(export(*start(), event(), close(), *results)).corrections == 1


def test_a_draw_that_was_never_held_is_reported():
    assert (
        check(export(*start(), event(), close(), result(), record(30, "final"))).pending_draws == 2
    )


@pytest.mark.parametrize("name", ["final", "2/market"])
def test_swapped_names_are_said_to_be_unproved(name):
    lines = lines_of(name)
    swapped = rechained(with_field(lines, [-1, "names"], lines[-1]["names"][::-1]))
    assert "names" in claims(check(swapped, head=lines[-1]["head"]).not_proved)


def test_records_after_the_head_are_said_to_be_unproved():
    lines = lines_of("final")
    found = check(EXPORTS["final"], head=lines[5]["previous"])
    assert "Records 1 to 5 " in claims(found.proved)
    assert f"records 6 to {len(lines) - 1} " in claims(found.not_proved)


@pytest.mark.parametrize(("after", "is_pinned"), [(-1, False), (0, True), (1, True), (2, False)])
def test_only_a_head_between_the_final_record_and_its_draw_pins_the_final(after, is_pinned):
    lines = lines_of("2/beacon")
    head = stranger.sha256(stranger.canonical(lines[place_of(lines, "final") + after]))
    found = check(EXPORTS["2/beacon"], head=head)
    assert ("was not chosen" in claims(found.proved)) == is_pinned
    assert ("fixed in time" in claims(found.not_proved)) != is_pinned


def finalised_in_version_1(seconds_before, *, upgraded):
    """Its final draw takes a real round, which was due that long after the `final` record."""
    lines = lines_of("2/beacon")
    number = 12040883
    drawn = lines[-2]["body"]
    terms = lines[1]["body"]["terms"]
    terms = {name: terms[name] for name in terms.keys() - {"final_rule", "parameters"}}
    inputs = {
        "draw": "cup/final",
        "rule": "fpl-elf",
        "parameters": {},
        "pool": [],
        "lotteries": [],
        "purse": {"kind": "ranked", "amounts": terms["prizes"], "events": 0, "totals": []},
        "uses_beacon": True,
        "names": [],
    } | ({"beacon_round": number} if upgraded else {})
    digest = stranger.inputs_hash(inputs, [], 1 + upgraded)
    bodies = [
        (seconds_before, lines[0]["body"] | {"format": "truecast-ledger/1"}),
        (seconds_before, {"kind": "terms", "terms": terms | {"epsilon": None, "tolerance": None}}),
        (seconds_before, {"kind": "final"}),
        *[(12, {"kind": "upgrade", "format": "truecast-ledger/2"})] * upgraded,
        (12, {"kind": "inputs", "event": 0, "inputs_hash": digest, "beacon_round": number}),
        (0, drawn | {"outcome": {"ranking": [], "explored": None, "awards": []}}),
    ]
    due = beacon.due_at(number)
    records = [
        {"at": f"{due - timedelta(seconds=before):%Y-%m-%dT%H:%M:%SZ}", "body": body}
        for before, body in bodies
    ]
    data = rechained([*records, {"names": []}])
    return check(data, head=stranger.sha256(data.splitlines()[2]))


def test_in_version_1_a_paused_worker_is_reported_despite_the_head_of_the_final_record():
    found = finalised_in_version_1(3600, upgraded=False)
    assert (found.late_records, "hash of record 4 " in claims(found.not_proved)) == (1, True)


def test_a_head_from_before_the_upgrade_does_not_pin_the_round():
    assert "hash of record 4 " in claims(finalised_in_version_1(602, upgraded=True).not_proved)


def test_a_secret_that_the_server_knew_is_reported():
    not_proved = claims(check(EXPORTS["2/market"]).not_proved)
    assert "rounds were fair. No beacon was used" in not_proved
    assert "final draw was fair. No beacon was used" in not_proved


def test_nothing_is_said_of_rounds_before_any_is_drawn():
    assert "round" not in claims(check(export(*start(), event())).not_proved)


def test_the_last_entry_can_be_listed():
    assert check(export(*start()), entry=2).entry.forecasts == []


def test_a_purse_that_nothing_was_drawn_for_is_proved():
    assert "Nothing was drawn" in claims(check(RECEIPTS["2/bankrolls"]).proved)
    assert "Nothing was drawn" not in claims(check(RECEIPTS["2/lots"]).proved)


@pytest.mark.parametrize("name", ["beacon", "2/beacon"])
def test_a_receipt_cannot_prove_that_its_round_was_announced(name):
    assert "before 2023-08-23 15:11:30 UTC" in claims(check(RECEIPTS[name]).not_proved)


def test_the_command_prints_the_counts_and_both_lists(truecast):
    printed = " ".join(truecast("verify", GOLDEN / "2/market.jsonl").split())
    for words in ("exclusions: 2", "annulments: 1", "corrections: 2", "Proved:", "Not proved:"):
        assert words in printed


def test_the_command_lists_an_entry_s_forecasts(truecast):
    found = truecast("verify", GOLDEN / "2/market.jsonl", "--entry", 3, "--json")["entry"]
    [counted] = found["forecasts"]
    assert (found["name"], found["is_excluded"], counted["forecast"]) == ("Cy", True, [200_000])
    assert datetime.fromisoformat(counted["at"]).year == 2024


def test_an_unknown_entry_is_refused():
    with pytest.raises(InvalidInput, match="no entry 0"):
        check(EXPORTS["final"], entry=0)


def test_a_missing_library_is_not_blamed_on_the_file(truecast, monkeypatch):
    monkeypatch.setitem(sys.modules, "py_arkworks_bls12381", None)
    with pytest.raises(SystemExit, match=r"^Checking drand's signature needs"):
        truecast("verify", GOLDEN / "beacon.json")


@pytest.mark.parametrize(("minute", "due", "late"), [(19, 0, 0), (20, 1, 0), (31, 1, 1)])
def test_an_event_past_its_close_with_no_close_record_is_due(minute, due, late):
    found = check(export(*start(), event(), record(minute, "entries", count=1)))
    assert (found.pending_draws, found.late_records) == (due, late)


@pytest.mark.parametrize(
    "last",
    [
        result(30, outcome="no"),
        record(30, "entries", count=1),
        record(30, "exclusion", entry=1, reason=""),
    ],
)
def test_what_is_dated_at_the_very_time_of_the_final_is_refused(last):
    with pytest.raises(VerificationFailed, match="would leave out"):
        check(export(*start(), event(), close(), result(), last, record(30, "final")))
