from dataclasses import dataclass

import numpy as np

from forecasting.language import gettext_noop
from forecasting.randomness import Source
from forecasting.selection import LossTable, Play, Rule, Truthfulness
from forecasting.units import WORST, Bools, Ints

_COINS_AT_ONCE = 60


@dataclass(frozen=True)
class RandomWalk(Rule):
    """Follow the perturbed leader, with each loss moved by +-1/2 once and for all.

    Devroye, Lugosi and Neu. Its leader changes rarely, but it is not truthful.
    """

    name = "random-walk"
    title = gettext_noop("Random walk")
    truthfulness = Truthfulness.NONE
    is_live = False
    redraws = False
    summary = "Each loss is moved up or down by a half at random, and the lowest total wins."

    # Adding 0 or 1 ranks as adding -1/2 or +1/2 does.
    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        rounds, experts = losses.shape
        ups = np.zeros((draws, experts), dtype=np.int64)
        for left in range(rounds, 0, -_COINS_AT_ONCE):
            ups += np.bitwise_count(source.below(2 ** min(left, _COINS_AT_ONCE), ups.shape))
        return Play(losses.sum(axis=0) + WORST * ups)

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        sort_key = np.zeros((runs, losses.shape[1]), dtype=np.int64)
        picks = []
        for row in losses:
            picks.append(Play(sort_key).winners(source))
            sort_key += row + WORST * source.below(2, sort_key.shape)
        return np.stack(picks, axis=1)

    def lead_pack(self, play: Play) -> Bools:
        return play.leaders(within=2 * WORST)

    def draw_cost(self, trials: int, experts: int) -> int:
        return (1 + trials // _COINS_AT_ONCE) * experts

    def season_cost(self, rounds: int, experts: int) -> int:
        return rounds * experts


RULE = RandomWalk
