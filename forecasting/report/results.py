"""What a report finds. msgspec can store all of it. It names no expert, and holds no sentence."""

from typing import Literal, TypeAlias

import msgspec

LEAST_TRIALS = 5
"""With fewer, a mean gets no interval and a comparison no verdict."""
LEAST_TO_JUDGE = 20
"""With fewer trials, a curve is noise, and finding no fault says nothing."""
LEAST_POOL = 3
"""A smaller pool would give its members away."""

Verdict: TypeAlias = Literal[
    "too_few",
    "no_fault",
    "too_bold",
    "too_timid",
    "leans_yes",
    "leans_no",
    "too_narrow",
    "too_wide",
    "too_low",
    "too_high",
]
Winner: TypeAlias = Literal["first", "second", "neither", "too_few"]
Interval: TypeAlias = tuple[float, float]


class Result(msgspec.Struct, frozen=True):
    pass


class Side(Result, frozen=True):
    """Whoever or whatever forecasts. A `pool` is the entrants with one value of a field."""

    kind: Literal["expert", "price", "median", "uninformed", "bots", "people", "pool"]
    number: int = 0
    field: str = ""
    value: str = ""


class Rating(Result, frozen=True):
    side: Side
    skill: float
    interval: Interval | None
    answered: int
    place: int
    """Of a side that is no expert: the place that it would take."""
    members: int = 1


class Comparison(Result, frozen=True):
    events: int
    difference: float | None
    """The mean of the first's loss less the second's. None with no event in common."""
    interval: Interval | None
    winner: Winner


class Calibration(Result, frozen=True):
    """Of probabilities. Each option of a multiple choice counts as a yes-or-no forecast."""

    events: int
    miscalibration: float
    discrimination: float
    uncertainty: float
    verdict: Verdict


class Curve(Result, frozen=True):
    """How often things happened at each probability, and 90% of what chance alone would give."""

    said: list[float]
    happened: list[float]
    lows: list[float]
    highs: list[float]


class Misses(Result, frozen=True):
    """How many outcomes fell below an interval, in it, and above it."""

    below: int
    inside: int
    above: int


class Coverage(Result, frozen=True):
    """Of numbers and dates."""

    events: int
    half: Misses
    ninety: Misses
    verdict: Verdict


class ExpertRow(Result, frozen=True):
    rating: Rating
    log_skill: float
    may_be_best: bool
    """These events cannot tell them from the leader. False with too few events for an interval."""
    calibration: Calibration | None
    coverage: Coverage | None


class Said(Result, frozen=True):
    """A forecast in brief: the chance that it gave the outcome, or else its 90% interval."""

    chance: float | None = None
    ends: tuple[str, str] | None = None


class EventRow(Result, frozen=True):
    number: int
    title: str
    outcome: str
    forecasters: int
    median: Said
    middle_chances: Interval | None
    """The quartiles of the chances that the experts gave the outcome."""
    middle_values: tuple[str, str] | None
    """For a number or a date, the quartiles of the experts' best guesses."""
    rarity: float
    """The median's chance of an outcome at least this unexpected."""
    dispute: float
    """The widest gap between the quartiles of any one probability. 0 with no spread to show."""


class Pools(Result, frozen=True):
    field: str
    """Empty for bots and people."""
    ratings: list[Rating]
    left_out: int
    top_two: Comparison


class CrowdSizes(Result, frozen=True):
    events: int
    sizes: list[int]
    losses: list[float]


class Halves(Result, frozen=True):
    bands: list[Rating]
    """The second half's skill of each quarter, or half, of the first half's table, from the top."""
    leaders: Comparison
    """The top band against all the others, in the second half."""


class Summary(Result, frozen=True):
    """The report's page. Its size does not grow with the experts or the events."""

    experts: int = 0
    events: int = 0
    trials: int = 0
    forecasts: int = 0
    is_yes_or_no: bool = True
    top: list[Rating] = []
    is_tied: bool = False
    """Whether first place is shared."""
    hides_leader: bool = False
    yardsticks: list[Rating] = []
    """The price, the median and the uninformed forecast."""
    contenders: list[int] = []
    """Those of the top who cannot be told from the leader."""
    all_contenders: int = 0
    with_intervals: int = 0
    """How many experts answered enough events for an interval."""
    behind_uninformed: int = 0
    price_against_leader: Comparison | None = None
    log_top: list[Rating] = []
    log_yardsticks: list[Rating] = []
    sizes: CrowdSizes | None = None
    pools: list[Pools] = []
    calibration: Calibration | None = None
    """Of the price, like the curve and the coverage."""
    curve: Curve | None = None
    coverage: Coverage | None = None
    verdicts: dict[Verdict, int] = {}
    """How many experts have each fault."""
    surprises: list[EventRow] = []
    disputed: list[EventRow] = []
    halves: Halves | None = None

    @property
    def is_ranked(self) -> bool:
        """Whether there are enough experts and events for their order to mean something."""
        return self.experts > 1 and self.trials >= LEAST_TRIALS

    @property
    def has_crowd(self) -> bool:
        """Whether any event had enough forecasters for a price and a median."""
        return any(it.side.kind == "price" for it in self.yardsticks)

    def showing(self, numbers: set[int]) -> "Summary":
        """With no other expert's row, and no figure that is one other expert's."""
        hides_leader = bool(self.top) and self.top[0].side.number not in numbers
        return msgspec.structs.replace(
            self,
            top=[it for it in self.top if it.side.number in numbers],
            log_top=[it for it in self.log_top if it.side.number in numbers],
            contenders=[it for it in self.contenders if it in numbers],
            hides_leader=hides_leader,
            price_against_leader=None if hides_leader else self.price_against_leader,
        )


class Report(Result, frozen=True):
    summary: Summary
    experts: list[ExpertRow]
    """By place. One who answered nothing has no row."""
    events: list[EventRow]


class Call(Result, frozen=True):
    event: int
    title: str
    outcome: str
    said: Said
    median: Said
    advantage: float
    """How much less it lost than the average entrant would have."""


class Tag(Result, frozen=True):
    name: str
    rating: Rating
    standing: Literal["strong", "weak", "usual"]
    """Against the same expert's other events."""


class Card(Result, frozen=True):
    row: ExpertRow
    experts: int
    events: int
    percentile: int
    """The share of the other experts that they are ahead of, rounded down."""
    curve: Curve | None
    tags: list[Tag]
    best: list[Call]
    worst: list[Call]
    updates: Comparison
    """Their last forecasts against their first, on the events where they changed them."""
