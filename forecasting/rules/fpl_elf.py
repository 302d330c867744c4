from dataclasses import dataclass

from forecasting.language import gettext_noop
from forecasting.points import (
    fewest_points_win,
    held_losses,
    leaders_by_sad_points,
    sad_coins,
    sad_lead_pack,
)
from forecasting.randomness import Source
from forecasting.selection import LossTable, Play, Rule
from forecasting.units import Bools, Ints


@dataclass(frozen=True)
class FplElf(Rule):
    """Each trial's uniform candidate gets a sad point with probability 1/2 + loss/4.

    Komiyama, Mehta and Mortazavi. Exactly truthful, with regret O(sqrt(TN) log T).
    """

    name = "fpl-elf"
    title = "FPL-ELF"
    summary = gettext_noop(
        "Every past event is a small draw. It picks one expert at random, who gets a sad point "
        "with a chance from 50% (a perfect forecast) to 75% (the worst). The fewest sad points "
        "wins. They are all held afresh for each draw."
    )

    def _trials(self, losses: LossTable, source: Source, draws: int) -> tuple[Ints, Bools]:
        trials, experts = losses.shape
        candidates = source.below(experts, (draws, trials))
        return candidates, sad_coins(held_losses(losses, candidates), source)

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        return fewest_points_win(*self._trials(losses, source, draws), losses.shape[1])

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        candidates, hits = self._trials(losses, source, runs)
        return leaders_by_sad_points(candidates, hits, losses.shape[1], source)

    def lead_pack(self, play: Play) -> Bools:
        return sad_lead_pack(play)

    def season_cost(self, rounds: int, experts: int) -> int:
        return rounds + experts


RULE = FplElf
