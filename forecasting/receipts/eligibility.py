"""Who is in the final draw, and why the others are not. Only taking part decides, never a score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal, Self, TypeAlias

import numpy as np

from forecasting.language import gettext, gettext_noop, percentage, whole
from forecasting.units import Bools, Ints

ELIGIBILITY: Final = 3
"""The newest rule, which a `final` record names. Rules 1 and 2 are those versions' own."""

Bar: TypeAlias = Literal[
    "excluded",
    "waiting",
    "after_roster",
    "never_forecast",
    "nothing_counted",
    "never_answered",
    "too_few",
]

WORDS: dict[Bar | None, str] = {
    None: gettext_noop("Eligible."),
    "excluded": gettext_noop("Excluded."),
    "waiting": gettext_noop("Not admitted."),
    "after_roster": gettext_noop("Joined after the line-up was fixed."),
    "never_forecast": gettext_noop("Has no forecast in time on a closed event."),
    "nothing_counted": gettext_noop("Forecast only events that were annulled or void."),
    "never_answered": gettext_noop("Was asked, and has no forecast that counts."),
    # Translators: the share is a percentage, such as 50%.
    "too_few": gettext_noop(
        "Answered %(answered)s of %(events)s events, and %(share)s are required."
    ),
}


@dataclass(frozen=True)
class Eligibility:
    """Arrays are by entry number."""

    barred: Mapping[int, Bar]
    answered: Ints
    out_of: Ints
    required_share: int
    is_idle: Bools
    """Who is out for want of a forecast."""
    is_bandit: bool

    @classmethod
    def of(
        cls,
        barred: Mapping[int, Bar],
        answered: Ints,
        events: int,
        unscored: Iterable[Ints],
        required_share: int,
        rule: int = ELIGIBILITY,
        asked: Iterable[int] | None = None,
    ) -> Self:
        """`unscored` holds the forecasters of each of the `events` that is annulled or void.

        In bandit mode, `asked` holds the entries that were selected for the other events.
        docs/receipts.md has each `rule`.
        """
        out_of, scored = np.full(len(answered), events), answered.copy()
        for forecasters in unscored if rule > 1 else ():
            # Such an event is required only of those who answered it, so it costs nobody a place.
            out_of -= 1
            out_of[forecasters] += 1
            scored[forecasters] -= 1
        is_idle = (scored if rule > 2 else answered) < min(1, rule - 1)
        is_bandit = rule > 2 and asked is not None
        if is_bandit:
            is_idle &= np.isin(np.arange(len(answered)), [*(asked or ())])
        return cls(barred, answered, out_of, required_share, is_idle, is_bandit)

    @cached_property
    def is_eligible(self) -> Bools:
        eligible: Bools = ~self.is_idle & (100 * self.answered >= self.required_share * self.out_of)
        eligible[[0, *self.barred]] = False
        return eligible

    @property
    def pool(self) -> Ints:
        return np.flatnonzero(self.is_eligible)

    def why_not(self, entry: int) -> Bar | None:
        if self.is_eligible[entry]:
            return None
        if entry in self.barred:
            return self.barred[entry]
        if self.is_bandit:
            return "never_answered"
        if not self.answered[entry]:
            return "never_forecast"
        return "nothing_counted" if self.is_idle[entry] else "too_few"

    def in_words(self, entry: int) -> str:
        return gettext(WORDS[self.why_not(entry)]) % {
            "answered": whole(self.answered[entry]),
            "events": whole(self.out_of[entry]),
            "share": percentage(str(self.required_share)),
        }
