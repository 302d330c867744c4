import math
from dataclasses import dataclass

import numpy as np

from forecasting.randomness import Source
from forecasting.selection import LossTable, Play, Rule, Truthfulness
from forecasting.shares import raffle, uniforms
from forecasting.units import WORST, Floats, Ints


@dataclass(frozen=True)
class TsProd(Rule):
    """Zimmert and Marinov's Tsallis-Prod step, with our own constants (docs/reference/lab.md)."""

    name = "ts-prod"
    title = "TS-Prod"
    truthfulness = Truthfulness.MYOPIC
    is_bandit = True
    is_live = False
    redraws = False
    summary = "One expert is asked, by a raffle of shares, and their loss moves the shares."

    def _run(self, losses: LossTable, source: Source, runs: int) -> tuple[Ints, Floats]:
        """Who was asked in each round, and the shares at the end."""
        rounds, experts = losses.shape
        shares, run = np.full((runs, experts), 1 / experts), np.arange(runs)
        picks = np.empty((runs, rounds), dtype=np.int64)
        for t, row in enumerate(losses):
            eta = 1 / (2 * math.sqrt(4 * experts + t + 1))
            asked = (shares[:, :-1].cumsum(axis=1) <= uniforms(source, (runs, 1))).sum(axis=1)
            root = np.sqrt(shares[run, asked])
            step = 2 * eta * root * (row[asked] / WORST - np.minimum(1, 3 * eta / root))
            weights = shares * np.sqrt(shares)
            shares += (step / weights.sum(axis=1))[:, None] * weights
            shares[run, asked] -= step
            picks[:, t] = asked
        return picks, shares

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        return raffle(self._run(losses, source, draws)[1], source, draws)

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        return self._run(losses, source, runs)[0]

    def draw_cost(self, trials: int, experts: int) -> int:
        return (trials + 1) * experts

    def season_cost(self, rounds: int, experts: int) -> int:
        return rounds * experts


RULE = TsProd
