"""Checks a receipt or a tournament's export, with no database and no network."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import msgspec
import numpy as np

from forecasting import limits
from forecasting.batches import Progress, no_progress
from forecasting.errors import TruecastError, VerificationFailed
from forecasting.prizes import check_prizes
from forecasting.receipts import records
from forecasting.receipts.canonical import canonical, sha256
from forecasting.receipts.checks import check_draw, require
from forecasting.receipts.chronicle import Chronicle
from forecasting.receipts.receipt import Receipt
from forecasting.receipts.records import FINAL, NO_HASH, End
from forecasting.rules import rule_class
from forecasting.units import WORST, microseconds

LINE_BYTES = 300 * 2**20  # a receipt with the most losses that a tournament can hold
_EXPORT_START = b'{"at":'


@dataclass(frozen=True)
class Verified:
    kind: str
    name: str
    draws: int
    beacon: bool
    fingerprint: str
    """A receipt's inputs hash or an export's head, to compare with the published one."""
    commitment: str | None = None
    beacon_round: int | None = None
    imported_draws: int = 0
    pending_draws: int = 0


@contextmanager
def _checking(what: str) -> Iterator[None]:
    try:
        yield
    except (TruecastError, msgspec.MsgspecError, UnicodeError, OverflowError) as error:
        raise VerificationFailed(f"{what}: {str(error).rstrip('.')}.") from None
    except RecursionError:
        raise VerificationFailed(f"{what}: it is nested too deeply.") from None


def verify(file: BinaryIO, progress: Progress = no_progress, head: str | None = None) -> Verified:
    """Raises VerificationFailed, naming the first thing that does not hold.

    `head` is a hash seen earlier on the site, which the export's chain must pass through.
    """
    start = file.readline(LINE_BYTES).removeprefix(codecs.BOM_UTF8)
    if start.startswith(_EXPORT_START):
        return _summary(*_verify_export(_lines(start, file), progress, head))
    with _checking("The receipt"):
        require(head is None, "only an export has a head")
        text = start + file.read(LINE_BYTES - len(start))
        require(not file.read(1), "it is larger than any receipt")
        return _verify_receipt(text, progress)


def _lines(first: bytes, file: BinaryIO) -> Iterator[bytes]:
    line = first
    while line:
        if stripped := line.strip():
            yield stripped
        line = file.readline(LINE_BYTES)


def _verify_receipt(text: bytes, progress: Progress) -> Verified:
    receipt = msgspec.json.decode(text, type=Receipt)
    inputs, purse = receipt.inputs, receipt.inputs.purse
    lotteries, experts = len(inputs.lotteries), len(inputs.pool)
    limits.check_size(experts, lotteries)
    require(len(set(inputs.pool)) == experts, "an entry is in the pool twice")
    require(len(set(inputs.lotteries)) == lotteries, "a lottery is used twice")
    require(len(inputs.names) in (0, experts), "the names do not match the pool")
    require(
        len(receipt.losses) == lotteries and all(len(row) == experts for row in receipt.losses),
        "the losses need one row for each lottery and one column for each entry",
    )
    losses = np.array(receipt.losses, dtype=np.int64).reshape(lotteries, experts)
    require(inputs.digest(losses) == receipt.inputs_hash, "the inputs do not match their hash")
    rule = rule_class(inputs.rule)
    require(inputs.parameters.keys() == rule.parameter_names(), "the parameters are not the rule's")
    require(rule.is_bandit or (losses >= 0).all(), "a loss is below 0")
    if purse:
        check_prizes(purse.kind, purse.amounts)
        require(
            len(purse.totals) == (experts if purse.kind == "no-draw" else 0)
            and all(total <= purse.events * WORST for total in purse.totals),
            "the purse's totals do not fit the pool",
        )
    check_draw(
        inputs,
        losses,
        receipt.commitment,
        receipt.secret,
        receipt.beacon,
        receipt.outcome,
        progress,
    )
    return Verified(
        "receipt",
        inputs.draw,
        draws=1,
        beacon=inputs.uses_beacon,
        fingerprint=receipt.inputs_hash,
        commitment=receipt.commitment,
        beacon_round=receipt.beacon.round if receipt.beacon else None,
    )


def is_export(data: bytes) -> bool:
    return data.removeprefix(codecs.BOM_UTF8).startswith(_EXPORT_START)


def read_export(
    data: bytes, progress: Progress = no_progress
) -> tuple[Chronicle, End, list[bytes]]:
    """A verified export: what it says, its last line, and its records."""
    lines = [
        line.strip() for line in data.removeprefix(codecs.BOM_UTF8).splitlines() if line.strip()
    ]
    return *_verify_export(iter(lines), progress, None), lines[:-1]


def _verify_export(
    lines: Iterator[bytes], progress: Progress, seen_head: str | None
) -> tuple[Chronicle, End]:
    chronicle, end = _follow_chain(lines, seen_head)
    _check_draws(chronicle, progress)
    return chronicle, end


def _summary(chronicle: Chronicle, end: End) -> Verified:
    drawn = chronicle.drawn.keys()
    return Verified(
        "export",
        chronicle.founding.slug,
        draws=len(drawn),
        beacon=bool(drawn and chronicle.terms and chronicle.terms.beacon),
        fingerprint=end.head,
        imported_draws=sum(chronicle.events[n].published.imported for n in drawn - {FINAL}),
        pending_draws=sum(bool(each.counted) for each in chronicle.events.values())
        + bool(chronicle.finalised_at)
        - len(drawn),
    )


def _follow_chain(lines: Iterator[bytes], seen_head: str | None) -> tuple[Chronicle, End]:
    chronicle, head, last = None, NO_HASH, None
    passed_head = seen_head is None
    for seq, line in enumerate(lines, 1):
        if chronicle and line.startswith(b'{"head":'):
            with _checking("The end of the export"):
                end = End.after(head, seq - 1, msgspec.json.decode(line, type=End).names)
                require(line == canonical(end), "it does not match the last record, or its seal")
                require(len(end.names) == len(chronicle.joined), "the names do not fit the entries")
                require(next(lines, None) is None, "more lines follow it")
                require(passed_head, f"no record has the hash {seen_head}")
            return chronicle, end
        with _checking(f"Record {seq}"):
            record = records.read_record(line)
        with _checking(f"Record {seq} ({record.body.kind})"):
            require(canonical(record) == line, "it is not canonical JSON")
            require(record.seq == seq, "a record is missing or out of order")
            require(record.previous == head, "it does not follow from the record before it")
            require(last is None or last <= record.at, "it is dated before the record before it")
            if chronicle:
                chronicle.follow(record)
            else:
                require(
                    isinstance(record.body, records.Founded), "a ledger starts with its tournament"
                )
                assert isinstance(record.body, records.Founded)
                chronicle = Chronicle(record.body)
        head, last = sha256(line), record.at
        passed_head |= head == seen_head
    raise VerificationFailed("The export is cut short: its last line is missing.")


def _check_draws(chronicle: Chronicle, progress: Progress) -> None:
    with _checking("The export"):
        history = chronicle.history()
    nobody = np.empty(0, dtype=np.int64)
    forecasters = {
        number: event.counted.forecasters if event.counted else nobody
        for number, event in chronicle.events.items()
    }

    for done, (number, (seq, announced)) in enumerate(chronicle.announced.items()):
        progress(done, len(chronicle.announced))
        with _checking(f"Record {seq} (inputs)"):
            if chronicle.finalised_at and number == FINAL:
                moment = microseconds(chronicle.finalised_at)
                inputs, losses = history.final_draw(moment, forecasters.values())
            else:
                require(number in forecasters, "the event was withdrawn")
                inputs, losses = history.round_draw(number, forecasters[number])
            require(
                inputs.digest(losses) == announced.inputs_hash,
                "the pool or the losses are not those that the ledger gives",
            )
        if number in chronicle.drawn:
            seq, drawn = chronicle.drawn[number]
            with _checking(f"Record {seq} (draw)"):
                commitment = chronicle.commitments[number]
                check_draw(inputs, losses, commitment, drawn.secret, drawn.beacon, drawn.outcome)
                answering = forecasters.get(number, nobody).tolist()
                fee = history.terms.fee_for(drawn.outcome.winner, answering)
                require(drawn.fee == fee, "the fee is not the one that the rules give")
