from dataclasses import dataclass

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.language import gettext_noop
from forecasting.parameters import Parameter
from forecasting.randomness import NOISE_UNIT, Source
from forecasting.selection import LossTable, Play, Setting, TotalLossRule, Truthfulness
from forecasting.units import CERTAIN, WORST, Floats, Ints

TOLERANCE = Parameter(
    "tolerance",
    "How far from a belief the best report may lie. By default it is 0.05.",
    most=CERTAIN // 2,
)


@dataclass(frozen=True)
class Hedge(TotalLossRule):
    """Exponential weights: chance proportional to exp(-eta total loss), with eta = 2d/k.

    Frongillo et al. The best report on a binary event stays within d of the belief.
    """

    name = "hedge"
    title = "Hedge"
    truthfulness = Truthfulness.APPROXIMATE
    summary = gettext_noop(
        "Every expert holds tickets in a raffle, and each loss shrinks their number a little. "
        "The shrinking is slow enough that the best report stays within a set tolerance of "
        "what you believe."
    )
    parameters = (TOLERANCE,)

    tolerance: int = CERTAIN // 20
    """d, in millionths."""
    prizes: int = 1
    """k, the number of ranked prizes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.prizes <= limits.EXPERTS:
            raise InvalidInput(f"Hedge takes 1 to {limits.EXPERTS:,} ranked prizes.", "prizes")

    @classmethod
    def defaults(cls, setting: Setting) -> dict[str, int]:
        return {"prizes": setting.prizes}

    def exact_odds(self, losses: Ints) -> Floats:
        totals = losses.sum(axis=0) / WORST
        weights = np.exp(2 * self.tolerance / CERTAIN / self.prizes * (totals.min() - totals))
        odds: Floats = weights / weights.sum()
        return odds

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        # Sorting by eta * total + ln(E) samples without replacement, and needs no exp.
        totals = np.broadcast_to(losses.sum(axis=0), (draws, losses.shape[1]))
        handicaps = totals[0] // CERTAIN * 2 * self.tolerance // self.prizes
        noise = source.log_exponentials(totals.shape) * (WORST // NOISE_UNIT)
        return Play(handicaps + noise, totals)


RULE = Hedge
