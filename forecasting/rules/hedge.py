from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.randomness import NOISE_UNIT, Source
from forecasting.selection import Play, Setting, TotalLossRule, Truthfulness
from forecasting.units import CERTAIN, WORST, Floats, Ints

DEFAULT_TOLERANCE = CERTAIN // 20


@dataclass(frozen=True)
class Hedge(TotalLossRule):
    """Exponential weights: chance proportional to exp(-eta total loss), with eta = 2d/k.

    Frongillo et al. The best report on a binary event stays within d of the belief.
    """

    name = "hedge"
    title = "Hedge"
    truthfulness = Truthfulness.APPROXIMATE
    summary = (
        "Every expert holds tickets in a raffle, and each loss shrinks their number a little. "
        "The shrinking is slow enough that the best report stays within a set tolerance of "
        "what you believe."
    )

    tolerance: int = DEFAULT_TOLERANCE
    """d, in millionths."""
    prizes: int = 1
    """k, the number of ranked prizes."""

    def __post_init__(self) -> None:
        if not 0 < self.tolerance <= CERTAIN // 2:
            raise InvalidInput("The tolerance is above 0 and at most 0.5 (50%).", "tolerance")
        if not 1 <= self.prizes <= limits.EXPERTS:
            raise InvalidInput(f"Hedge takes 1 to {limits.EXPERTS:,} ranked prizes.", "prizes")

    @classmethod
    def suited_to(cls, setting: Setting) -> Self:
        tolerance = DEFAULT_TOLERANCE if setting.tolerance is None else setting.tolerance
        return cls(tolerance, setting.prizes)

    def exact_odds(self, losses: Ints) -> Floats:
        totals = losses.sum(axis=0) / WORST
        weights = np.exp(2 * self.tolerance / CERTAIN / self.prizes * (totals.min() - totals))
        odds: Floats = weights / weights.sum()
        return odds

    def _play(self, losses: Ints, source: Source, draws: int) -> Play:
        # Sorting by eta * total + ln(E) samples without replacement, and needs no exp.
        totals = np.broadcast_to(losses.sum(axis=0), (draws, losses.shape[1]))
        handicaps = totals[0] // CERTAIN * 2 * self.tolerance // self.prizes
        noise = source.log_exponentials(totals.shape) * (WORST // NOISE_UNIT)
        return Play(handicaps + noise, totals)


RULE = Hedge
