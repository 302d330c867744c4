"""The records of a tournament's public ledger, as the site and the verifier handle them.

Those that hold live terms or questions are defined here. The rest are the newest version's.
`formats` turns them into the lines of a ledger, and back.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Final, Self, TypeAlias

from forecasting.language import gettext, gettext_noop
from forecasting.questions import Question
from forecasting.receipts import v2
from forecasting.receipts.v1 import Announced, BaseBody, Drawn, Status, Withdrawn
from forecasting.receipts.v2 import (
    Admitted,
    AskedAgain,
    Condition,
    Edited,
    Excluded,
    Finalised,
    Founded,
    Joined,
    Merged,
    OptionsAdded,
    Passed,
    Reason,
    Upgraded,
)
from forecasting.scoring import Scores, Submissions
from forecasting.terms import Terms

__all__ = [
    "Admitted",
    "Announced",
    "AskedAgain",
    "Condition",
    "Drawn",
    "Edited",
    "Excluded",
    "Finalised",
    "Founded",
    "Joined",
    "Merged",
    "OptionsAdded",
    "Passed",
    "Reason",
    "Status",
    "Upgraded",
    "Withdrawn",
]

VERSION = 2
FORMAT: Final = "truecast-ledger/2"
NO_HASH = "0" * 64
FINAL = 0
"""Stands for the final draw where an event's number is expected."""

REASONS: dict[Reason, str] = {
    "organiser": gettext_noop("Organisers may forecast, but cannot win."),
    "former_organiser": gettext_noop("Former organisers may forecast, but cannot win."),
    "bot": gettext_noop("Bots may forecast in this tournament, but cannot win."),
    "after_roster": gettext_noop(
        "Joined after the line-up was fixed, so forecasts for the leaderboard only."
    ),
    "account_deleted": gettext_noop("The account was deleted."),
    "declined": gettext_noop("The request to join was declined."),
    "removed": gettext_noop("Removed by an organiser."),
    "left": gettext_noop("Left the tournament."),
    "imported": gettext_noop("Annulled in the imported file."),
    "condition": gettext_noop("Its condition was not met."),
    "condition_corrected": gettext_noop("The result of its condition was corrected."),
    "conditional_added": gettext_noop(
        "It forms a group with a new event that is conditional on it."
    ),
    "asked_again": gettext_noop("It is asked again as a new event."),
}


class TermsSet(BaseBody, frozen=True, tag="terms"):
    terms: Terms


class Published(BaseBody, frozen=True, tag="event"):
    event: int
    title: str
    description: str
    criteria: str
    unit: str
    question: Question
    group: str
    opens_at: datetime
    closes_at: datetime
    due_at: datetime
    commitment: str
    imported: bool
    condition: Condition | None = None
    scheduled_close: datetime | None = None
    """For an imported event that closed early: the close as it was first planned."""
    reveals_at: datetime | None = None
    """When its blind part ends, if the terms have one. None is the default time."""


class Closed(v2.Closed, frozen=True):
    @classmethod
    def of(
        cls, event: int, counted: Submissions, question: Question, from_file: Iterable[int] = ()
    ) -> Self:
        forecasts = question.listed(counted.values)
        entries, times = counted.entries.tolist(), counted.times.tolist()
        return cls(event, entries, times, forecasts, sorted(set(from_file)))


class Added(v2.Added, frozen=True):
    @classmethod
    def of(cls, event: int, counted: Submissions, question: Question) -> Self:
        forecasts = question.listed(counted.values)
        return cls(event, counted.entries.tolist(), counted.times.tolist(), forecasts)


class Settled(v2.Settled, frozen=True):
    @staticmethod
    def listed(scores: Scores | None) -> list[int]:
        return [scores.uninformed, *scores.losses.tolist()] if scores else []


Body: TypeAlias = (
    Founded
    | Upgraded
    | TermsSet
    | Joined
    | Admitted
    | Excluded
    | Merged
    | Published
    | Withdrawn
    | Edited
    | OptionsAdded
    | AskedAgain
    | Closed
    | Added
    | Settled
    | Finalised
    | Announced
    | Drawn
    | Passed
)


@dataclass(frozen=True, slots=True)
class Record:
    seq: int
    at: datetime
    previous: str
    """The hash of the line before."""
    body: Body
    version: int = VERSION


def reason_in_words(body: Body) -> str:
    """The product's reason and a person's, of which a record may have either, both or none.

    It is in English, since an exclusion's is stored.
    """
    if isinstance(body, Merged):
        return f"Merged into entry {body.into}. {body.reason}"
    code = getattr(body, "code", None)
    return " ".join(filter(None, [code and REASONS[code], getattr(body, "reason", "")]))


def in_readers_language(reason: str) -> str:
    """Of what `reason_in_words` gave, the product's part is translated and a person's is left."""
    if merged := re.match(r"Merged into entry (\d+)\.", reason):
        own = gettext("Merged into entry %(number)s.") % {"number": merged[1]}
        return own + reason.removeprefix(merged[0])
    own = next(filter(reason.startswith, REASONS.values()), "")
    return gettext(own) + reason.removeprefix(own) if own else reason
