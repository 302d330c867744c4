"""Version 2 of the receipt and the ledger, which Truecast writes.

Once released, it may only gain a field that has a default, a reason code or a kind of record.
Never let a type here depend on a live type.
"""

from typing import Annotated, Literal, TypeAlias

import msgspec

from forecasting.receipts import v1
from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.canonical import Hash, Strict, Whole
from forecasting.receipts.v1 import BaseBody, Microseconds, Outcome, PrizeKind, Time

Number: TypeAlias = Annotated[
    str, msgspec.Meta(pattern=r"\A(?!-0\Z)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?\Z")
]
Day: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}\Z")]
ForecastPart: TypeAlias = Annotated[int, msgspec.Meta(ge=-(10**15), le=10**15)]
Reason: TypeAlias = Literal[
    "organiser",
    "former_organiser",
    "bot",
    "after_roster",
    "account_deleted",
    "declined",
    "removed",
    "left",
    "imported",
    "condition",
    "condition_corrected",
    "conditional_added",
    "asked_again",
]


class Purse(v1.Purse, frozen=True):
    least_prize: Whole = 0
    paid_places: Whole = 0


class Inputs(v1.Inputs, frozen=True):
    """With the losses, all that decides a draw apart from chance."""

    purse: Purse | None
    beacon_round: Whole | None = None


class Receipt(Strict, frozen=True):
    format: Literal["truecast-receipt/2"]
    inputs: Inputs
    losses: list[msgspec.Raw]
    """For each trial, a list with the loss of each entry from 1, in the pool or not."""
    inputs_hash: Hash
    commitment: Hash
    secret: Hash
    beacon: BeaconRound | None
    outcome: Outcome


class Terms(Strict, frozen=True):
    rule: str
    final_rule: str
    parameters: dict[str, Whole]
    """Those of the rules' parameters that the organiser set."""
    scoring: Literal["final", "average"]
    planned_events: Whole | None
    others_forecast: bool
    unit: str
    round_fee: Whole
    prize_kind: PrizeKind
    prizes: tuple[Whole, ...]
    required_share: Whole
    beacon: bool
    live_market: bool
    least_prize: Whole = 0
    paid_places: Whole = 0
    blind_share: Whole = 0
    open_forecasts: bool = False
    written_events: Whole = 0


class Numeric(Strict, frozen=True, tag_field="type", tag="numeric"):
    low: Number
    high: Number
    log: bool
    grid: bool = False


class Date(Strict, frozen=True, tag_field="type", tag="date"):
    low: Day
    high: Day
    log: bool
    grid: bool = False


class Discrete(Strict, frozen=True, tag_field="type", tag="discrete"):
    low: Number
    high: Number


Question: TypeAlias = v1.Binary | v1.MultipleChoice | Numeric | Date | Discrete


class Condition(Strict, frozen=True):
    """An event with one is annulled unless that other event has this outcome."""

    event: Whole
    outcome: str


class Founded(BaseBody, frozen=True, tag="tournament"):
    format: Literal["truecast-ledger/2"]
    slug: str
    title: str
    commitment: Hash


class Upgraded(BaseBody, frozen=True, tag="upgrade"):
    """A ledger of version 1 goes on in version 2 from this record."""

    format: Literal["truecast-ledger/2"]


class TermsSet(BaseBody, frozen=True, tag="terms"):
    terms: Terms


class Joined(BaseBody, frozen=True, tag="entries"):
    count: Whole
    """This many entries take the next numbers, which start at 1."""
    waiting: bool = False
    """They may forecast, but are in no pool until they are admitted."""


class Admitted(BaseBody, frozen=True, tag="admission"):
    entries: list[Whole]


class Excluded(BaseBody, frozen=True, tag="exclusion"):
    entry: Whole
    reason: str
    code: Reason | None = None


class Merged(BaseBody, frozen=True, tag="merge"):
    """Two entries are one person's. `entry` is excluded, and `into` goes on for both."""

    entry: Whole
    into: Whole
    reason: str


class Published(BaseBody, frozen=True, tag="event"):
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
    condition: Condition | None = None
    scheduled_close: Time | None = None
    """For an imported event that closed early: the close as it was first planned."""
    reveals_at: Time | None = None
    """When its blind part ends, if the terms have one. None is the default time."""


class Edited(v1.Edited, frozen=True, tag="edit"):
    due_at: Time | None = None
    """Only if it moves."""
    code: Reason | None = None
    unit: str | None = None
    group: str | None = None
    """These two only if they change."""


class OptionsAdded(BaseBody, frozen=True, tag="options"):
    event: Whole
    options: tuple[str, ...]
    """The new ones, which follow all the others."""
    catch_all: str
    """The option that covered them until now."""
    reason: str
    added_at: Time | None = None
    """For imported history: when it happened there. None is the record's own time."""


class AskedAgain(BaseBody, frozen=True, tag="again"):
    """An event takes the place of an annulled one, and starts with its last forecasts."""

    event: Whole
    original: Whole
    reason: str


class Closed(BaseBody, frozen=True, tag="close"):
    """The forecasts that count, as three lists of equal length."""

    event: Whole
    entries: list[Whole]
    times: list[Microseconds]
    forecasts: list[list[ForecastPart]]
    from_file: list[Whole] = []
    """The entries with a forecast that an organiser took from a file."""


class Added(BaseBody, frozen=True, tag="import"):
    """Forecasts from a file, for a closed event, by entries that had none."""

    event: Whole
    entries: list[Whole]
    times: list[Microseconds]
    forecasts: list[list[ForecastPart]]


class Settled(v1.Settled, frozen=True, tag="resolution"):
    code: Reason | None = None


class Finalised(v1.Finalised, frozen=True, tag="final"):
    eligibility: Literal[3] | None = None
    """The rule for who is in the final draw. None is the rule of that draw's version."""
    reason: str = ""
    """Why applicants who forecast were not admitted."""


class Passed(BaseBody, frozen=True, tag="pass"):
    """An entry's final prize passes down the ranking."""

    entry: Whole
    reason: str


Body: TypeAlias = (
    Founded
    | Upgraded
    | TermsSet
    | Joined
    | Admitted
    | Excluded
    | Merged
    | Published
    | v1.Withdrawn
    | Edited
    | OptionsAdded
    | AskedAgain
    | Closed
    | Added
    | Settled
    | Finalised
    | v1.Announced
    | v1.Drawn
    | Passed
)


class Record(Strict, frozen=True):
    seq: Whole
    at: Time
    previous: Hash
    body: Body
