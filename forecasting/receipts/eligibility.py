"""Who is in the final draw, and why the others are not. Only taking part decides, never a score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, TypeAlias

import numpy as np

from forecasting.receipts.records import VERSION
from forecasting.units import Bools, Ints

Bar: TypeAlias = Literal["excluded", "waiting", "after_roster", "never_forecast", "too_few"]

_WORDS: dict[Bar | None, str] = {
    None: "Eligible.",
    "excluded": "Excluded.",
    "waiting": "Not yet admitted.",
    "after_roster": "Joined after the roster was fixed.",
    "never_forecast": "Has no forecast on a closed event.",
    "too_few": "Answered {answered:,} of {out_of:,} events, and {share}% are required.",
}


@dataclass(frozen=True)
class Eligibility:
    """Arrays are by entry number."""

    barred: Mapping[int, Bar]
    answered: Ints
    out_of: Ints
    required_share: int
    least_answers: int

    @classmethod
    def of(
        cls,
        barred: Mapping[int, Bar],
        answered: Ints,
        events: int,
        unscored: Iterable[Ints],
        required_share: int,
        version: int = VERSION,
    ) -> Self:
        """`unscored` holds the forecasters of each of the `events` that is annulled or void.

        Such an event counts only for those who answered it, so nobody loses a place by it.
        Version 1 counted it for all, and took an entry with no forecast.
        """
        out_of = np.full(len(answered), events)
        for forecasters in unscored if version > 1 else ():
            out_of -= 1
            out_of[forecasters] += 1
        return cls(barred, answered, out_of, required_share, least_answers=int(version > 1))

    @cached_property
    def is_eligible(self) -> Bools:
        eligible: Bools = self.answered >= self.least_answers
        eligible &= 100 * self.answered >= self.required_share * self.out_of
        eligible[[0, *self.barred]] = False
        return eligible

    @property
    def pool(self) -> Ints:
        return np.flatnonzero(self.is_eligible)

    def why_not(self, entry: int) -> Bar | None:
        if self.is_eligible[entry]:
            return None
        return self.barred.get(entry, "too_few" if self.answered[entry] else "never_forecast")

    def in_words(self, entry: int) -> str:
        return _WORDS[self.why_not(entry)].format(
            answered=self.answered[entry], out_of=self.out_of[entry], share=self.required_share
        )
