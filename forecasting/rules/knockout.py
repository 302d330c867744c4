from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.language import gettext_noop
from forecasting.randomness import Source
from forecasting.rules.fpl_elf import FplElf
from forecasting.selection import LossTable, Play, Rule
from forecasting.units import WORST

_LEAST_EACH = 4


class Stage(NamedTuple):
    survivors: int
    trials_each: int


def _sizes(field: int) -> list[int]:
    return [field, *_sizes((field + 1) // 2)] if field > 1 else []


def schedule(trials: int, experts: int) -> list[Stage]:
    """The stages of a draw. There are none with fewer than 8 trials or 2 experts.

    >>> [tuple(stage) for stage in schedule(50, 3292)]
    [(6, 4), (3, 4), (2, 7)]
    """
    field = bisect_right(range(experts + 1), trials, key=lambda n: _LEAST_EACH * sum(_sizes(n)))
    sizes = _sizes(field - 1)
    stages, left = [], trials
    for index, survivors in enumerate(sizes):
        even_share = left // ((len(sizes) - index) * survivors)
        affordable = (left - _LEAST_EACH * sum(sizes[index + 1 :])) // survivors
        stages.append(Stage(survivors, max(_LEAST_EACH, min(even_share, affordable))))
        left -= survivors * stages[-1].trials_each
    return stages


@dataclass(frozen=True)
class Knockout(Rule):
    """Successive halving; a trial gives a sad point with probability 0.01 + 0.98 loss.

    Exactly truthful: docs/reference/rules.md has the argument. Its regret is measured, not proved.
    """

    name = "knockout"
    title = "Knockout"
    summary = gettext_noop(
        "Experts are seated at random and the past events are dealt out among them. Each event "
        "gives its holder a sad point with a chance from 1% (a perfect forecast) to 99% (the "
        "worst). The half with the most points leave, fresh events are dealt, and so on until "
        "one expert remains. With few events, only as many experts are seated as can be dealt "
        "four each; with fewer than eight, the draw is FPL-ELF's."
    )

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        trials, experts = losses.shape
        stages = schedule(trials, experts)
        if not stages:
            return FplElf().play(losses, source, draws)

        field = stages[0].survivors
        seated = source.permutations(experts, draws)[:, :field]
        deck = source.permutations(trials, draws)
        row = np.arange(draws)[:, None]
        sort_key = np.full((draws, experts), field)  # the unseated tie for last
        tally = np.zeros((draws, experts), dtype=np.int64)
        holders = np.full((draws, trials), -1)
        hits = np.zeros((draws, trials), dtype=np.bool_)

        for survivors, each in stages:
            dealt, deck = np.split(deck, [survivors * each], axis=1)
            dealt_to = np.repeat(seated, each, axis=1)
            sad = source.coins(WORST + 98 * losses.take(dealt * experts + dealt_to), 100 * WORST)
            holders[row, dealt], hits[row, dealt] = dealt_to, sad
            tally[row, seated] += sad.reshape(draws, survivors, each).sum(axis=2)
            by_points = np.argsort(tally[row, seated], kind="stable")
            sort_key[row, seated[row, by_points]] = np.arange(survivors)
            # Survivors keep their seat order: were it to follow points, a point could help.
            seated = seated[row, np.sort(by_points[:, : (survivors + 1) // 2])]
        return Play(sort_key, tally, holders, hits)


RULE = Knockout
