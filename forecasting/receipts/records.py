"""The records of a tournament's public ledger. Each line holds the hash of the one before."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Literal, Self, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import force_setattr, replace

from forecasting.questions import Question
from forecasting.receipts import v1
from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.canonical import Hash, Strict, Whole, canonical, sha256
from forecasting.receipts.receipt import Loss, Outcome
from forecasting.scoring import Scores, Submissions
from forecasting.terms import Terms
from forecasting.units import CERTAIN

Time: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]
Probability: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=CERTAIN)]
Microseconds: TypeAlias = Annotated[int, msgspec.Meta(ge=-(2**60), le=2**60)]
Status: TypeAlias = Literal["resolved", "void", "annulled", "taken_back"]

NO_HASH = "0" * 64
FINAL = 0
"""Stands for the final draw where an event's number is expected."""


class _Body(Strict, frozen=True, tag_field="kind"):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Founded(_Body, frozen=True, tag="tournament"):
    format: Literal["truecast-ledger/1"]
    slug: str
    title: str
    commitment: Hash


class TermsSet(_Body, frozen=True, tag="terms"):
    terms: Terms


class Joined(_Body, frozen=True, tag="entries"):
    count: Whole
    """This many entries take the next numbers, which start at 1."""


class Excluded(_Body, frozen=True, tag="exclusion"):
    entry: Whole
    reason: str


class Published(_Body, frozen=True, tag="event"):
    event: Whole
    title: str
    description: str
    criteria: str
    unit: str
    question: Question
    group: str
    opens_at: Time
    closes_at: Time
    due_at: Time
    commitment: Hash
    imported: bool


class Withdrawn(_Body, frozen=True, tag="withdrawal"):
    event: Whole


class Edited(_Body, frozen=True, tag="edit"):
    event: Whole
    title: str
    description: str
    criteria: str
    closes_at: Time
    reason: str


class Closed(_Body, frozen=True, tag="close"):
    """The forecasts that count, as three lists of equal length."""

    event: Whole
    entries: list[Whole]
    times: list[Microseconds]
    forecasts: list[list[Probability]]

    @classmethod
    def of(cls, event: int, counted: Submissions) -> Self:
        return cls(event, counted.entries.tolist(), counted.times.tolist(), counted.values.tolist())

    def submissions(self, width: int) -> Submissions:
        return Submissions(
            np.array(self.entries, dtype=np.int64),
            np.array(self.times, dtype=np.int64),
            np.array(self.forecasts, dtype=np.int64).reshape(len(self.entries), width),
        )


class Settled(_Body, frozen=True, tag="resolution"):
    event: Whole
    status: Status
    outcome: str | None
    known_at: Time | None
    reason: str
    losses: list[Loss]
    """The uninformed loss, then each forecaster's by entry number. Empty if nobody is scored."""
    imported: bool
    """An imported result counts from its event's due date."""

    @staticmethod
    def listed(scores: Scores | None) -> list[int]:
        return [scores.uninformed, *scores.losses.tolist()] if scores else []


class Finalised(_Body, frozen=True, tag="final"):
    pass


class Announced(_Body, frozen=True, tag="inputs"):
    event: Whole
    inputs_hash: Hash
    beacon_round: Whole | None


class Drawn(_Body, frozen=True, tag="draw"):
    event: Whole
    secret: Hash
    beacon: BeaconRound | None
    outcome: Outcome
    fee: Whole


Body: TypeAlias = (
    Founded
    | TermsSet
    | Joined
    | Excluded
    | Published
    | Withdrawn
    | Edited
    | Closed
    | Settled
    | Finalised
    | Announced
    | Drawn
)


class Record(Strict, frozen=True):
    seq: Whole
    at: Time
    previous: Hash
    body: Body

    def __post_init__(self) -> None:
        """The terms and questions in a record have the released shape, whatever the live one is."""
        if isinstance(self.body, TermsSet):
            terms = msgspec.convert(self.body.terms, v1.Terms, from_attributes=True)
            force_setattr(self, "body", replace(self.body, terms=terms))
        elif isinstance(self.body, Published):
            fields = msgspec.to_builtins(self.body.question)
            fields.pop("grid", None)
            fields = {"log": False} | fields if "low" in fields else fields
            question = msgspec.convert(fields, v1.Question)
            force_setattr(self, "body", replace(self.body, question=question))

    @property
    def live_body(self) -> Body:
        if isinstance(self.body, TermsSet | Published):
            return msgspec.convert(msgspec.to_builtins(self.body), type(self.body))
        return self.body


class End(Strict, frozen=True):
    """An export's last line. Without it, a file cut short would still be a valid chain."""

    head: Hash
    records: Whole
    names: list[str]
    """By entry number. They stay out of the chain so that an account can be deleted."""
    seal: Hash

    @classmethod
    def after(cls, head: str, records: int, names: list[str]) -> Self:
        return cls(head, records, names, sha256(head.encode() + canonical(names)))


read_record = msgspec.json.Decoder(Record).decode


def export_lines(lines: Iterable[bytes], names: list[str]) -> Iterator[bytes]:
    count, last = 0, b""
    for last in lines:
        count += 1
        yield last + b"\n"
    yield canonical(End.after(sha256(last), count, names)) + b"\n"
