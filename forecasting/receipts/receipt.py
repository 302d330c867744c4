"""A real draw, and the receipt that lets anyone hold it again."""

import hashlib
from typing import Annotated, Literal, TypeAlias

import msgspec

from forecasting.batches import Progress, no_progress
from forecasting.prizes import PrizeKind, apportion, no_draw_weights, split_wins
from forecasting.randomness import AuditableStream
from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.canonical import Hash, Strict, Whole, canonical, sha256
from forecasting.rules import make_rule
from forecasting.selection import Play
from forecasting.units import WORST, Ints

Loss: TypeAlias = Annotated[int, msgspec.Meta(ge=-1, le=WORST)]


class Purse(Strict, frozen=True):
    kind: PrizeKind
    amounts: tuple[Whole, ...]
    events: Whole = 0
    """For a no-draw prize: how many events were published."""
    totals: tuple[Whole, ...] = ()
    """For a no-draw prize: each pool member's total loss on those events."""


class Inputs(Strict, frozen=True):
    """With the losses, all that decides a draw apart from chance."""

    draw: str
    rule: str
    parameters: dict[str, Whole]
    pool: list[Whole]
    lotteries: list[Whole]
    purse: Purse | None
    uses_beacon: bool
    names: tuple[str, ...] = ()
    """The pool's names, for a contest run elsewhere. A tournament's receipts have none."""

    def digest(self, losses: Ints) -> str:
        digest = hashlib.sha256(canonical(self) + b"\n")
        digest.update(losses.astype("<i8", order="C", copy=False).ravel().data)
        return digest.hexdigest()


class Outcome(Strict, frozen=True):
    ranking: list[Whole]
    """Entry numbers, winner first."""
    explored: bool | None
    awards: list[Whole]
    """What each place in the ranking is owed. Places past the end of the list get nothing."""

    @property
    def winner(self) -> int | None:
        return self.ranking[0] if self.ranking else None


class Receipt(Strict, frozen=True):
    format: Literal["truecast-receipt/1"]
    inputs: Inputs
    losses: list[list[Loss]]
    inputs_hash: Hash
    commitment: Hash
    secret: Hash
    beacon: BeaconRound | None
    outcome: Outcome


def play_split(
    inputs: Inputs,
    losses: Ints,
    secret: bytes,
    beacon: BeaconRound | None,
    part: slice = slice(None),
    progress: Progress = no_progress,
) -> Ints:
    def stream(batch: int) -> AuditableStream:
        return _stream(secret, f"{inputs.draw}/split/{batch}", beacon)

    return split_wins(make_rule(inputs.rule, **inputs.parameters), losses, stream, part, progress)


def _stream(secret: bytes, draw_id: str, beacon: BeaconRound | None) -> AuditableStream:
    """The seed never includes the losses: a seed that depends on the reports can be gamed."""
    return AuditableStream(secret, draw_id, beacon.randomness() if beacon else b"")


def hold_draw(
    inputs: Inputs,
    losses: Ints,
    secret: bytes,
    beacon: BeaconRound | None,
    progress: Progress = no_progress,
    wins: Ints | None = None,
) -> tuple[Outcome, Play]:
    """`wins` is the result of `play_split`, for a caller that has already run it in parts."""
    rule = make_rule(inputs.rule, **inputs.parameters)
    stream = _stream(secret, inputs.draw, beacon)
    play = rule.play(losses, stream)
    order: list[int] = play.rankings(stream)[0].tolist()

    match inputs.purse if order else None:
        case Purse("ranked", amounts):
            awards = list(amounts[: len(order)])
        case Purse("split", (purse,)):
            if wins is None:
                wins = play_split(inputs, losses, secret, beacon, progress=progress)
            awards = apportion(purse, wins[order].tolist())
        case Purse("no-draw", (purse,), events, totals):
            awards = apportion(purse, no_draw_weights([totals[place] for place in order], events))
        case _:
            awards = []
    explored = None if play.explored is None else bool(play.explored[0])
    return Outcome([inputs.pool[place] for place in order], explored, awards), play


def write_receipt(
    inputs: Inputs, losses: Ints, secret: bytes, beacon: BeaconRound | None, outcome: Outcome
) -> bytes:
    receipt = Receipt(
        format="truecast-receipt/1",
        inputs=inputs,
        losses=losses.tolist(),
        inputs_hash=inputs.digest(losses),
        commitment=sha256(secret),
        secret=secret.hex(),
        beacon=beacon,
        outcome=outcome,
    )
    return canonical(receipt) + b"\n"
