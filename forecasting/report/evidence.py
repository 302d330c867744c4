"""What a report is made from. A contest in files, an export and the site each fill it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from forecasting.questions import Question
from forecasting.scoring import Submissions, Window
from forecasting.trials import NEVER


@dataclass(frozen=True)
class Entrant:
    number: int
    """From 1, as in the events' submissions."""
    is_bot: bool = False
    fields: Mapping[str, str] = field(default_factory=dict)
    """Only those by which the report's readers may see pools."""


@dataclass(frozen=True)
class ResolvedEvent:
    """An event that counts: neither annulled nor void. Times are in microseconds."""

    number: int
    title: str
    question: Question
    outcome: str
    submissions: Submissions
    """With the earlier forecasts too, if they are known. Those of non-entrants are ignored."""
    group: str = ""
    tags: tuple[str, ...] = ()
    window: Window | None = None
    """Under `average` scoring only. With none, each expert's last forecast is scored."""
    prices: Submissions | None = None
    """The price's history, as the forecasts of one entry. With none, the market is run again."""
    closed: int = -NEVER
    settled: int = NEVER
    """For that run: an outcome moves the price only of events that closed after it was settled."""
    least_crowd: int = 1
    """With fewer forecasters it has no price, median or pool, as those would give them away."""
    stretch: tuple[int, int] | None = None
    """Shared by successive repeats. They are one trial in the statistics, but not in the market."""


@dataclass(frozen=True)
class Evidence:
    entrants: Sequence[Entrant]
    events: Sequence[ResolvedEvent]
    """In the order of their closes."""
    stake: int | None = None
    """The market's, in millionths. By default it suits the number of events."""
