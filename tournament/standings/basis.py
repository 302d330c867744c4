"""The figures from which a reader can work out each final prize."""

import math
from typing import NamedTuple

import numpy as np

from forecasting.bankrolls import START_POINTS
from forecasting.units import WORST, Floats
from tournament.draws.models import Draw
from tournament.prices.bankrolls import bankrolls_of
from tournament.resolution.scoreboard import Totals


class Basis(NamedTuple):
    """The one figure of each entry that its final prize follows from."""

    kind: str
    title: str
    figures: Floats
    """By entry number."""
    digits: int = 0

    def of(self, entry: int) -> str:
        figure = self.figures[entry]
        return "–" if np.isnan(figure) else f"{figure:,.{self.digits}f}"

    @property
    def total(self) -> str:
        return f"{np.nansum(self.figures):,.{self.digits}f}"


def basis_of(final: Draw) -> Basis:
    tournament, pool = final.tournament, final.ranking
    terms, figures = tournament.terms, np.full(tournament.entry_count + 1, np.nan)

    def digits(worth_the_purse: float) -> int:
        """Enough to work out a prize to the hundredth."""
        return max(2, 1 + math.ceil(math.log10(terms.prizes[0] / worth_the_purse)))

    if terms.pays_by_bankroll:
        figures[pool] = bankrolls_of(tournament)[pool]
        return Basis("bankroll", "Bankroll", figures, digits(START_POINTS * len(pool)))
    if terms.prize_kind == "no-draw":
        figures[pool] = Totals(tournament).losses[pool] / WORST
        events = tournament.events.published().count()
        return Basis("loss", "Total loss", figures, digits(events * len(pool) / 2))
    if terms.prize_kind == "split":
        parts = [wins for wins in final.parts.values_list("wins", flat=True) if wins is not None]
        figures[np.sort(pool)] = np.sum(parts, axis=0) if parts else np.nan
        return Basis("wins", "Draws won", figures)
    figures[pool] = np.arange(len(pool)) + 1
    return Basis("place", "Place in the draw", figures)


def own_shares(final: Draw) -> dict[int, int]:
    """Of a shared purse, before any was passed on. Ranked prizes move whole, so they have none."""
    if final.tournament.terms.prize_kind == "ranked":
        return {}
    return dict(zip(final.ranking.tolist(), final.awards.tolist(), strict=True))
