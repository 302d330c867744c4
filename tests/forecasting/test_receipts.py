"""The golden files are simulated seasons. They pin the format: never make them again."""

import contextlib
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.errors import VerificationFailed
from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.verify import verify
from forecasting.rules import RULES
from tests.support import stranger
from tests.support.loopback import DRAND_ROUNDS, drand_relay
from tests.support.tampering import rechained, with_each_field_changed, with_field

GOLDEN = Path(__file__).with_name("golden")
RECEIPTS = {path.stem: path.read_bytes() for path in sorted(GOLDEN.glob("*.json"))}
EXPORTS = {path.stem: path.read_bytes() for path in sorted(GOLDEN.glob("*.jsonl"))}


def check(data, **options):
    return verify(io.BytesIO(data), **options)


def holds(data, **options):
    with contextlib.suppress(VerificationFailed):
        return check(data, **options)


def lines_of(name):
    return [json.loads(line) for line in EXPORTS[name].splitlines()]


def test_every_live_rule_has_a_golden_receipt():
    assert {json.loads(text)["inputs"]["rule"] for text in RECEIPTS.values()} == RULES.keys() - {
        "market"
    }


@pytest.mark.parametrize("name", RECEIPTS)
def test_a_golden_receipt_holds_for_truecast_and_for_a_stranger(name):
    assert check(RECEIPTS[name]).beacon == (name == "beacon")
    stranger.check_receipt(RECEIPTS[name])


@pytest.mark.parametrize("name", EXPORTS)
def test_a_golden_export_holds_for_truecast_and_for_a_stranger(name):
    assert check(EXPORTS[name]).draws == EXPORTS[name].count(b'"kind":"draw"')
    stranger.check_export(EXPORTS[name])


@pytest.mark.parametrize("name", RECEIPTS)
def test_changing_any_field_of_a_receipt_fails(name):
    changes = with_each_field_changed(json.loads(RECEIPTS[name]))
    assert not [path for path, changed in changes if holds(json.dumps(changed).encode())]


@pytest.mark.parametrize("name", ["final", "bandit"])
def test_changing_any_field_of_an_export_fails(name):
    changes = with_each_field_changed(lines_of(name))
    joined = ((path, b"\n".join(map(stranger.canonical, lines))) for path, lines in changes)
    assert not [path for path, data in joined if holds(data)]


@pytest.mark.parametrize(
    ("kind", "path", "value", "cause"),
    [
        ("close", ["forecasts", 0, 0], 950_000, "losses are not those"),
        ("close", ["times", 0], 2 * 10**15, "came after the close"),
        ("resolution", ["outcome"], "yes", "losses are not those"),
        ("resolution", ["losses", 1], 0, "losses are not those"),
        ("exclusion", ["entry"], 1, "pool or the losses"),
        ("terms", ["terms", "prizes", 0], 900, "pool or the losses"),
        ("event", ["commitment"], "0" * 64, "does not match its commitment"),
        ("event", ["opens_at"], "2027-01-01T00:00:00Z", "commitment came after"),
        ("draw", ["secret"], "0" * 64, "does not match its commitment"),
        ("draw", ["outcome", "ranking"], [1, 1, 1], "ranking is not"),
        ("draw", ["fee"], 200, "fee is not"),
        ("inputs", ["beacon_round"], 42, "not the one due next"),
    ],
)
def test_a_forger_who_mends_the_chain_is_caught(kind, path, value, cause):
    lines = lines_of("final")
    first = next(place for place, line in enumerate(lines) if line["body"]["kind"] == kind)
    with pytest.raises(VerificationFailed, match=cause):
        check(rechained(with_field(lines, [first, "body", *path], value)))


def test_a_second_draw_of_one_event_is_caught():
    lines = lines_of("final")
    with pytest.raises(VerificationFailed, match="already held"):
        check(rechained([*lines[:-1], *lines[-2:]]))


def test_a_rewritten_history_is_caught_by_a_head_seen_earlier():
    lines = lines_of("final")
    forged = rechained(with_field(lines, [0, "body", "title"], "Another"))
    assert holds(forged)
    assert holds(EXPORTS["final"], head=lines[5]["previous"])
    assert not holds(forged, head=lines[5]["previous"])


ODD_VALUES = st.sampled_from(
    [None, True, -1, 0, 2, 10**5, 2**62, 2**64, 1.5, "", "x", "1e999", "\0", [], [[]], [0], {},
     [2**62] * 3, "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "2027-01-04T09:30:00Z",
     "knockout", "fpl-elf-eps", "wsu", "split", "no-draw", "void", "average"]
)  # fmt: skip
PATHS = {
    name: [path for path, _ in with_each_field_changed(document) if len(path) < 5]
    for name, document in {
        **{name: json.loads(text) for name, text in RECEIPTS.items()},
        **{f"{name} export": lines_of(name) for name in EXPORTS},
    }.items()
}


@given(st.sampled_from(list(RECEIPTS)), ODD_VALUES, st.data())
def test_a_hostile_receipt_gets_a_verdict(name, value, data):
    path = data.draw(st.sampled_from(PATHS[name]))
    receipt = with_field(json.loads(RECEIPTS[name]), path[: data.draw(st.integers(2, 4))], value)
    with contextlib.suppress(TypeError, AttributeError, OverflowError):  # as a forger would
        receipt["inputs_hash"] = stranger.inputs_hash(receipt["inputs"], receipt["losses"], 1)
    if holds(json.dumps(receipt).encode()):
        assert sorted(receipt["outcome"]["ranking"]) == sorted(receipt["inputs"]["pool"])


@given(st.sampled_from(list(EXPORTS)), ODD_VALUES, st.data())
def test_a_hostile_export_gets_a_verdict(name, value, data):
    lines = lines_of(name)
    path = data.draw(st.sampled_from(PATHS[f"{name} export"]))
    forged = rechained(with_field(lines, path, value))
    if verified := holds(forged):
        assert (verified.fingerprint == lines[-1]["head"]) == (
            forged.splitlines()[:-1] == EXPORTS[name].splitlines()[:-1]
        )


@given(st.sampled_from([RECEIPTS["elf"], EXPORTS["bandit"]]), st.binary(max_size=4), st.data())
def test_a_damaged_file_fails(whole, junk, data):
    assert not holds(whole[: data.draw(st.integers(0, len(whole) - 7))] + junk)


@pytest.mark.parametrize("text", [b"", b"[" * 10**6, b'{"at":' * 10**5, b"\xff\xfe", b"PK\x03\x04"])
def test_what_is_no_receipt_gets_a_clear_error(truecast, tmp_path, text):
    (tmp_path / "odd").write_bytes(text)
    with pytest.raises(SystemExit, match="odd is NOT valid"):
        truecast("verify", tmp_path / "odd")


def test_a_receipt_survives_an_editor():
    assert holds(b"\xef\xbb\xbf" + json.dumps(json.loads(RECEIPTS["elf"]), indent=2).encode())
    assert holds(EXPORTS["final"].replace(b"\n", b"\r\n"))


def test_only_drand_s_own_signature_is_genuine():
    assert all(BeaconRound(*each).is_genuine() for each in DRAND_ROUNDS.items())
    assert not BeaconRound(43, DRAND_ROUNDS[42]).is_genuine()
    assert not BeaconRound(42, "c0" + "00" * 47).is_genuine()


class TestTheDrawCommand:
    @pytest.fixture
    def draw(self, truecast, contest_files, tmp_path):
        return lambda name, *options: truecast(
            "draw", *contest_files, "--receipt", tmp_path / name, *options, "--json"
        )

    def test_its_receipt_verifies_and_is_never_overwritten(self, draw, truecast, tmp_path):
        drawn = draw("receipt", "--mechanism", "top-score", "--prize", "10.50")
        assert (drawn["ranking"], drawn["prizes"]) == (["Zoë", "Bo"], {"Zoë": "10.50"})
        assert "No beacon was used" in truecast("verify", tmp_path / "receipt")
        with pytest.raises(SystemExit, match="already exists"):
            draw("receipt")

    def test_an_announced_round_leaves_nothing_to_choose(self, draw, tmp_path, monkeypatch):
        announced = draw("none", "--announce")
        with pytest.raises(SystemExit, match="not due until"):
            draw("none", "--beacon-round", announced["beacon_round"])
        with drand_relay(DRAND_ROUNDS | {43: DRAND_ROUNDS[42]}) as relay:
            monkeypatch.setenv("TRUECAST_DRAND_RELAY", relay)
            assert draw("real", "--beacon-round", 42)["inputs_hash"] != announced["inputs_hash"]
            with pytest.raises(SystemExit, match="false signature"):
                draw("none", "--beacon-round", 43)
        assert not (tmp_path / "none").exists()
