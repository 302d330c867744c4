"""Version 1 of the receipt and the ledger, as released. Truecast reads it for ever.

Never change a type here, and never let one depend on a live type.
"""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

import msgspec

from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.canonical import Hash, Strict, Whole

Time: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]
Microseconds: TypeAlias = Annotated[int, msgspec.Meta(ge=-(2**60), le=2**60)]
Probability: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=10**6)]
Loss: TypeAlias = Annotated[int, msgspec.Meta(ge=-1, le=10**12)]
RuleName: TypeAlias = Literal["fpl-elf", "fpl-elf-eps", "elf", "hedge", "knockout", "top-score"]
PrizeKind: TypeAlias = Literal["ranked", "split", "no-draw"]
Status: TypeAlias = Literal["resolved", "void", "annulled", "taken_back"]


class Purse(Strict, frozen=True):
    kind: PrizeKind
    amounts: tuple[Whole, ...]
    events: Whole
    totals: tuple[Whole, ...]


class Inputs(Strict, frozen=True):
    draw: str
    rule: RuleName
    parameters: dict[str, Whole]
    pool: list[Whole]
    lotteries: list[Whole]
    purse: Purse | None
    uses_beacon: bool
    names: tuple[str, ...]


class Outcome(Strict, frozen=True):
    ranking: list[Whole]
    """Entry numbers, winner first."""
    explored: bool | None
    awards: list[Whole]
    """What each place in the ranking is owed. Places past the end of the list get nothing."""

    @property
    def winner(self) -> int | None:
        return self.ranking[0] if self.ranking else None


class Terms(Strict, frozen=True):
    rule: RuleName
    scoring: Literal["final", "average"]
    epsilon: Whole | None
    planned_events: Whole | None
    others_forecast: bool
    tolerance: Whole | None
    unit: str
    round_fee: Whole
    prize_kind: PrizeKind
    prizes: tuple[Whole, ...]
    required_share: Whole
    beacon: bool
    live_market: bool


class Binary(Strict, frozen=True, tag_field="type", tag="binary"):
    pass


class MultipleChoice(Strict, frozen=True, tag_field="type", tag="multiple_choice"):
    options: tuple[str, ...]


class Numeric(Strict, frozen=True, tag_field="type", tag="numeric"):
    low: str
    high: str
    log: bool


class Date(Strict, frozen=True, tag_field="type", tag="date"):
    low: str
    high: str
    log: bool


Question: TypeAlias = Binary | MultipleChoice | Numeric | Date


class _Body(Strict, frozen=True, tag_field="kind"):
    pass


class Founded(_Body, frozen=True, tag="tournament"):
    format: Literal["truecast-ledger/1"]
    slug: str
    title: str
    commitment: Hash


class TermsSet(_Body, frozen=True, tag="terms"):
    terms: Terms


class Joined(_Body, frozen=True, tag="entries"):
    count: Whole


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
    event: Whole
    entries: list[Whole]
    times: list[Microseconds]
    forecasts: list[list[Probability]]


class Settled(_Body, frozen=True, tag="resolution"):
    event: Whole
    status: Status
    outcome: str | None
    known_at: Time | None
    reason: str
    losses: list[Loss]
    imported: bool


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
