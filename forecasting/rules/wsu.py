import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.randomness import Source
from forecasting.selection import Play, Rule, Setting, Truthfulness
from forecasting.shares import raffle, uniforms
from forecasting.units import WORST, Floats, Ints


@dataclass(frozen=True)
class Wsu(Rule):
    """share_j *= 1 - eta (loss_j - share-weighted mean loss), with eta = min(1/2, sqrt(ln N / T)).

    Freeman et al.'s weighted-score update. Later rounds compound a share, so looking ahead pays.
    """

    name = "wsu"
    title = "WSU"
    truthfulness = Truthfulness.MYOPIC
    is_live = False
    summary = "Experts wager shares on each event, and the draw is a raffle by share."

    rounds: int = 1
    """T, the planned length."""

    @classmethod
    def suited_to(cls, setting: Setting) -> Self:
        return cls(setting.rounds)

    def _shares(self, losses: Ints) -> Floats:
        """Before each round, and after the last."""
        experts = losses.shape[1]
        eta = min(0.5, math.sqrt(math.log(experts) / self.rounds))
        shares = np.full((len(losses) + 1, experts), 1 / experts)
        for before, after, row in zip(shares, shares[1:], losses / WORST, strict=False):
            after[:] = before * (1 - eta * (row - before @ row / before.sum()))
        return shares

    def exact_odds(self, losses: Ints) -> Floats:
        odds: Floats = self._shares(losses)[-1]
        return odds

    def _play(self, losses: Ints, source: Source, draws: int) -> Play:
        return raffle(self.exact_odds(losses), source, draws)

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        edges = self._shares(losses)[:-1, :-1].cumsum(axis=1)
        rounds = zip(edges, uniforms(source, (len(losses), runs)), strict=True)
        return np.stack([np.searchsorted(row, drawn, "right") for row, drawn in rounds], axis=1)

    def season_cost(self, rounds: int, experts: int) -> int:
        return 2 * rounds + experts


RULE = Wsu
