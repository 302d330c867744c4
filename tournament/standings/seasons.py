"""One table across the seasons of a series."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from forecasting.standings import shared_ranks
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.payouts import payouts_of
from tournament.tournaments.models import Tournament


@dataclass
class SeasonsRow:
    name: str
    ranks: list[int | None]
    """In each season, in order."""
    entries: list[int | None]
    score: float = 0
    """Each season gives 100 for first place, falling evenly to the last, and 0 for staying away."""
    rank: int = 0
    mean_loss: float = 0
    """The mean of their seasons'."""
    earnings: dict[str, int] = field(default_factory=dict)
    """In hundredths, by unit."""

    @property
    def seasons(self) -> int:
        return sum(rank is not None for rank in self.ranks)


def season_table(
    tournaments: Sequence[Tournament], shown: Callable[[Tournament], set[int] | None]
) -> list[SeasonsRow]:
    """By places and not by loss, since one season's events are harder than another's.

    An account joins its entries. A season that hides a row from this reader counts as not played.
    """
    rows: dict[object, SeasonsRow] = {}
    for season, tournament in enumerate(tournaments):
        board = leaderboard_of(tournament)
        accounts = dict(tournament.entries.values_list("number", "expert"))
        earned = {line.entry: line.total for line in payouts_of(tournament).lines}
        for it in board.rows(board.order(shown=shown(tournament))):
            if it.rank is None or it.mean_loss is None:
                continue
            blank: list[int | None] = [None] * len(tournaments)
            key = accounts.get(it.entry) or (season, it.entry)
            row = rows.setdefault(key, SeasonsRow(it.name, blank, blank.copy()))
            row.name, row.ranks[season], row.entries[season] = it.name, it.rank, it.entry
            row.score += 100 * (board.ranked + 1 - it.rank) / board.ranked
            row.mean_loss += (it.mean_loss - row.mean_loss) / row.seasons
            if it.entry in earned:
                unit = tournament.terms.unit
                row.earnings[unit] = row.earnings.get(unit, 0) + earned[it.entry]
    table = sorted(rows.values(), key=lambda row: (-row.score, row.mean_loss))
    ranks = shared_ranks(np.array([-round(row.score, 6) for row in table]))
    for row, rank in zip(table, ranks.tolist(), strict=True):
        row.rank = rank
    return table
