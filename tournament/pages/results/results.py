"""Who was most accurate, who is owed what, and how each payment follows from the figures."""

import math
from typing import Any, NamedTuple

import numpy as np
from django.http import HttpResponse

from forecasting.bankrolls import START_POINTS
from forecasting.lab.lies import Lies
from forecasting.prizes import split_draws, split_luck
from forecasting.units import WORST, Floats
from tournament.draws.models import Draw
from tournament.draws.prizes import passes_of
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.standings.leaderboard import shown_to
from tournament.prices.bankrolls import bankrolls_of
from tournament.resolution.scoreboard import Totals
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.payouts import Payout, addresses_of, lies_of, payouts_of

_MOST_ACCURATE = 10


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


class Line(NamedTuple):
    payout: Payout
    rank: int | None
    basis: str
    rounds: int
    passed_on: int
    """The part of a share that came from an entry that was passed over."""
    address: str


def _basis(final: Draw) -> Basis:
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


def _of_the_final(final: Draw, basis: Basis | None) -> dict[str, Any]:
    tournament, size = final.tournament, (final.lottery_count, final.pool_size)
    lies, passes = lies_of(tournament), passes_of(tournament)
    names = tournament.entries.names([*final.ranking[:1].tolist(), *(it.entry for it in passes)])
    return {
        "first": final.ranking.size and (final.ranking[0], names[final.ranking[0]]),
        "first_rank": final.ranking.size and leaderboard_of(tournament).rank_of(final.ranking[0]),
        "basis": basis,
        "purse": sum(tournament.terms.prizes),
        "market_total": START_POINTS * final.pool_size,
        "events": tournament.events.published().count(),
        "draws": split_draws(*size),
        "luck": split_luck(*size),
        "lies": Lies(**lies).sentence() if lies else "",
        "passes": [(each, names[each.entry]) for each in passes],
    }


@tournament_page
def results(visit: Visit) -> HttpResponse:
    tournament, terms, shown = visit.tournament, visit.tournament.terms, shown_to(visit)
    board, payouts = leaderboard_of(tournament), payouts_of(tournament)
    final = payouts.final
    basis = _basis(final) if final and final.ranking.size and terms.prizes else None
    page = page_of(visit.request, payouts.lines_of(shown))
    addresses = addresses_of(tournament) if visit.is_organiser and page else {}
    is_shared = final and terms.prize_kind != "ranked"
    shares = (
        dict(zip(final.ranking.tolist(), final.awards.tolist(), strict=False))
        if final and is_shared
        else {}
    )
    lines = [
        Line(
            it,
            board.rank_of(it.entry),
            basis.of(it.entry) if basis else "",
            it.fees // (terms.round_fee or 1),
            it.prize - shares.get(it.entry, it.prize),
            addresses.get(it.entry, ""),
        )
        for it in page
    ]
    owed = {line.entry: line.total for line in payouts.lines}
    best = board.rows(board.order(shown=shown)[:_MOST_ACCURATE])
    return visit.render(
        "results/results.html",
        draw=final,
        payouts=payouts,
        page=page,
        lines=lines,
        board=board,
        shown=shown,
        most_accurate=[(row, owed.get(row.entry, 0)) for row in best if row.rank and row.answered],
        **(_of_the_final(final, basis) if final else {}),
    )
