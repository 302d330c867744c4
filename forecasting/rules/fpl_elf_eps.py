from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.language import gettext_noop
from forecasting.parameters import Parameter
from forecasting.points import (
    fewest_points_win,
    held_losses,
    leaders_by_sad_points,
    sad_coins,
    sad_lead_pack,
)
from forecasting.randomness import Shape, Source
from forecasting.selection import LossTable, Play, Rule, Setting
from forecasting.units import CERTAIN, Bools, Ints

UNSEEN = -1
"""In a bandit's loss matrix: everyone but the expert whom that round explored."""

EPSILON = Parameter(
    "epsilon",
    "The chance that a round explores, which means that it asks an expert at random. By default "
    "it is the cube root of the number of experts divided by the number of events.",
)


def default_epsilon(experts: int, rounds: int) -> int:
    """min(1, (N/T)^(1/3)) in millionths, rounded down in whole numbers.

    >>> default_epsilon(10, 80)
    500000
    """
    cube = max(1, experts) * CERTAIN**3 // max(1, rounds)
    return bisect_right(range(CERTAIN + 1), cube, key=lambda epsilon: epsilon**3) - 1


@dataclass(frozen=True)
class FplElfBandit(Rule):
    """Explore uniformly with probability epsilon; otherwise Simple ELF on the explored rounds.

    Komiyama, Mehta and Mortazavi. Exactly truthful, with regret O(T^(2/3) N^(1/3) log T).
    """

    name = "fpl-elf-eps"
    title = gettext_noop("FPL-ELF, bandit mode")
    is_bandit = True
    summary = gettext_noop(
        "Only one expert is asked about each event. A secret coin decides whether the round "
        "explores, which picks anyone at random, or exploits, which picks whoever has the fewest "
        "sad points. Each past exploring round gives its expert a sad point with a chance from "
        "50% (a perfect forecast) to 75% (the worst). The coin is revealed at the close."
    )
    parameters = (EPSILON,)

    epsilon: int = 0
    """In millionths. A final draw has 0: it always exploits."""

    def __post_init__(self) -> None:
        if self.epsilon:
            super().__post_init__()

    @classmethod
    def defaults(cls, setting: Setting) -> dict[str, int]:
        return {"epsilon": default_epsilon(setting.experts, setting.rounds)}

    @classmethod
    def suited_to(cls, setting: Setting) -> Self:
        return cls(epsilon=0) if setting.is_final else super().suited_to(setting)

    def _explores(self, source: Source, shape: Shape) -> Bools:
        return source.coins(np.full(shape, self.epsilon), CERTAIN)

    def play(self, losses: LossTable, source: Source, draws: int = 1) -> Play:
        # The coin is tossed even for a lone expert: it decides whether the round will count.
        explored = self._explores(source, (draws,))
        exploit = super().play(losses, source, draws)
        return replace(exploit, sort_key=exploit.sort_key * ~explored[:, None], explored=explored)

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        seen = np.asarray(losses) != UNSEEN
        if (seen.sum(axis=1) != 1).any():
            raise InvalidInput("In bandit mode each trial holds the loss of exactly one expert.")
        holders = np.tile(seen.argmax(axis=1), (draws, 1))
        hits = sad_coins(held_losses(losses, holders), source)
        return fewest_points_win(holders, hits, losses.shape[1])

    def _explorations(self, losses: Ints, source: Source, runs: int) -> tuple[Bools, Ints]:
        rounds, experts = losses.shape
        return self._explores(source, (runs, rounds)), source.below(experts, (runs, rounds))

    def play_unobserved(self, losses: Ints, source: Source, draws: int) -> Play:
        explored, candidates = self._explorations(losses, source, draws)
        hits = explored & sad_coins(held_losses(losses, candidates), source)
        return fewest_points_win(candidates, hits, losses.shape[1])

    def _picks(self, losses: Ints, source: Source, explored: Bools, candidates: Ints) -> Ints:
        hits = explored & sad_coins(held_losses(losses, candidates), source)
        leaders = leaders_by_sad_points(candidates, hits, losses.shape[1], source)
        return np.where(explored, candidates, leaders)

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        return self._picks(losses, source, *self._explorations(losses, source, runs))

    def twin_seasons(self, losses: Ints, source: Source, runs: int) -> tuple[Ints, Ints]:
        kept = self._explorations(losses, source, runs)
        return self._picks(losses, source, *kept), self._picks(losses, source, *kept)

    def lead_pack(self, play: Play) -> Bools:
        return sad_lead_pack(play)

    def season_cost(self, rounds: int, experts: int) -> int:
        return rounds + experts


RULE = FplElfBandit
