from dataclasses import dataclass

import numpy as np

from forecasting.language import gettext_noop
from forecasting.randomness import Source
from forecasting.selection import LossTable, Play, TotalLossRule, Truthfulness
from forecasting.units import WORST, Bools, Floats, Ints


@dataclass(frozen=True)
class TopScore(TotalLossRule):
    """The lowest total loss wins. It pays people to exaggerate."""

    name = "top-score"
    title = gettext_noop("Top score")
    truthfulness = Truthfulness.NONE
    summary = gettext_noop(
        "The lowest total loss wins, and ties are broken at random. This rule is not truthful: "
        "an expert can raise their chance of coming first by exaggerating."
    )

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        totals = np.broadcast_to(losses.sum(axis=0), (draws, losses.shape[1]))
        return Play(totals, totals)

    def exact_odds(self, losses: Ints) -> Floats:
        odds: Floats = Play(losses.sum(axis=0)[None]).win_shares()[0]
        return odds

    def lead_pack(self, play: Play) -> Bools:
        return play.leaders(within=WORST)


RULE = TopScore
