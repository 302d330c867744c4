"""The figures from which a reader can work out each final prize."""

import math
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext

from forecasting.language import numerals
from forecasting.prizes import purse_shares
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
    paid_total: float = 0
    """Of the bankrolls that share the purse."""
    line: float = 0
    """The smallest of them."""

    def shown(self, figure: float) -> str:
        return "–" if np.isnan(figure) else numerals(f"{figure:,.{self.digits}f}")

    def of(self, entry: int) -> str:
        return self.shown(self.figures[entry])

    @property
    def total(self) -> str:
        return self.shown(self.paid_total or np.nansum(self.figures))

    @property
    def shown_line(self) -> str:
        return self.shown(self.line)


def basis_of(final: Draw) -> Basis:
    tournament, pool = final.tournament, final.ranking
    terms, figures = tournament.terms, np.full(tournament.entry_count + 1, np.nan)

    def digits(worth_the_purse: float) -> int:
        """Enough to work out a prize to the hundredth."""
        return max(2, 1 + math.ceil(math.log10(terms.prizes[0] / worth_the_purse)))

    if terms.pays_by_bankroll:
        figures[pool] = held = bankrolls_of(tournament)[pool]
        if np.isnan(held).any():  # a task is still working them out
            return Basis("bankroll", gettext("Bankroll"), figures, paid_total=np.nan, line=np.nan)
        paid = held[purse_shares(held, terms.paid_places) > 0]
        return Basis(
            "bankroll", gettext("Bankroll"), figures, digits(paid.sum()), paid.sum(), paid.min()
        )
    if terms.prize_kind == "no-draw":
        figures[pool] = Totals(tournament).losses[pool] / WORST
        events = tournament.events.published().count()
        return Basis("loss", gettext("Total loss"), figures, digits(events * len(pool) / 2))
    if terms.prize_kind == "split":
        parts = [wins for wins in final.parts.values_list("wins", flat=True) if wins is not None]
        figures[np.sort(pool)] = np.sum(parts, axis=0) if parts else np.nan
        return Basis("wins", gettext("Draws won"), figures)
    figures[pool] = np.arange(len(pool)) + 1
    return Basis("place", gettext("Order in the final"), figures)


def own_shares(final: Draw) -> dict[int, int]:
    """Of a shared purse, before any was passed on. Ranked prizes move whole, so they have none."""
    if final.tournament.terms.prize_kind == "ranked":
        return {}
    return dict(zip(final.ranking.tolist(), final.awards.tolist(), strict=True))
