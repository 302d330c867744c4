from dataclasses import dataclass

import numpy as np

from forecasting.language import gettext_noop
from forecasting.points import count_points, held_losses, leaders_by_happy_points
from forecasting.randomness import Source
from forecasting.selection import LossTable, Play, Rule
from forecasting.units import WORST, Bools, Ints


@dataclass(frozen=True)
class Elf(Rule):
    """Each trial's point goes to j with probability (1 - loss_j + the others' mean loss) / N.

    Witkowski et al. Exactly truthful. Run every round, it is Freeman et al.'s ELF-X.
    """

    name = "elf"
    title = "ELF"
    tally_name = gettext_noop("Happy points")
    summary = gettext_noop(
        "Every past event is a small draw for one happy point. It picks one expert at random, "
        "who keeps the point more often the better their forecast was, and otherwise passes it "
        "to someone else at random. The most happy points wins."
    )

    def _receivers(self, losses: LossTable, source: Source, draws: int) -> Ints:
        # Passing the point on with probability `loss` gives the formula without reading a row.
        trials, experts = losses.shape
        candidates = source.below(experts, (draws, trials))
        passes = source.coins(held_losses(losses, candidates), WORST)
        others = source.below(experts - 1, (draws, trials))
        return np.where(passes, others + (others >= candidates), candidates)

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        receivers = self._receivers(losses, source, draws)
        hits = np.ones(receivers.shape, dtype=np.bool_)
        tally = count_points(receivers, hits, losses.shape[1])
        return Play(-tally, tally, receivers, hits)

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        receivers = self._receivers(losses, source, runs)
        return leaders_by_happy_points(receivers, losses.shape[1], source)

    def lead_pack(self, play: Play) -> Bools:
        return play.leaders(within=1)

    def season_cost(self, rounds: int, experts: int) -> int:
        return rounds + experts


RULE = Elf
