"""Who came first, who is owed what, and how each payment follows from the figures."""

from typing import Any, NamedTuple

from django.http import HttpResponse

from forecasting.prizes import split_draws, split_luck
from tournament.draws.models import Draw
from tournament.draws.prizes import passes_of
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.pages.results.interventions import interventions_for
from tournament.pages.standings.columns import MEASURES
from tournament.standings.basis import basis_of
from tournament.standings.explaining import Explanation
from tournament.standings.leaderboard import Leaderboard, leaderboard_of
from tournament.standings.payouts import Payout, Payouts, audit_of, payouts_of
from tournament.standings.prospects import follows_from_losses
from tournament.visibility import Role, is_shown, visible_addresses

_LEADERS = 10


class Line(NamedTuple):
    payout: Payout
    place: int | None
    basis: str
    rounds: int
    why: str


class _Table:
    """Those who are owed most come first. After a final prize, everyone else follows by place."""

    def __init__(self, board: Leaderboard, payouts: Payouts) -> None:
        self._board, self._terms, final = board, board.tournament.terms, payouts.final
        self.owed = {line.entry: line for line in payouts.lines}
        final = final if self._terms.prizes else None
        self.basis = basis_of(final) if final and final.ranking.size else None
        self._explanation = Explanation(final, self.basis) if final else None

    def entries(self, search: str, shown: set[int] | None) -> list[int]:
        found = self._board.order(search, shown=shown).tolist()
        listed = found if self._explanation else filter(self.owed.__contains__, found)
        return sorted(listed, key=lambda entry: -self.total_of(entry))

    def total_of(self, entry: int) -> int:
        return self.owed[entry].total if entry in self.owed else 0

    def line(self, entry: int) -> Line:
        payout = self.owed.get(entry) or Payout(entry, self._board.name_of(entry), None, 0, 0)
        return Line(
            payout,
            self._board.place_of(entry),
            self.basis.of(entry) if self.basis else "",
            payout.fees // (self._terms.round_fee or 1),
            self._explanation.of(entry, payout.prize) if self._explanation else "",
        )


def _of_the_final(role: Role, final: Draw, board: Leaderboard) -> dict[str, Any]:
    tournament, size = final.tournament, (final.trial_count, final.pool_size)
    terms, passes, (lies, copier) = tournament.terms, passes_of(tournament), audit_of(tournament)
    return {
        "first": board.row(int(final.ranking[0])) if final.ranking.size else None,
        "purse": sum(terms.prizes),
        "lot": terms.lots and terms.prizes[0] // terms.lots,
        "events": tournament.events.published().count(),
        "draws": split_draws(*size),
        "luck": split_luck(*size),
        "lies": lies,
        "copier": copier,
        "passes": [
            (each, board.name_of(each.entry)) for each in passes if is_shown(role, each.entry)
        ],
    }


@tournament_page
@heavy
def results(visit: Visit) -> HttpResponse:
    tournament, terms, shown = visit.tournament, visit.tournament.terms, visit.role.shown_entries
    board, payouts = leaderboard_of(tournament), payouts_of(tournament)
    final, table, column = payouts.final, _Table(board, payouts), MEASURES[board.measure]
    page = page_of(visit.request, table.entries(query(visit.request, "q"), shown))
    addresses = visible_addresses(visit.role) if page else {}
    leaders = [row for row in board.rows(board.order(shown=shown)[:_LEADERS]) if row.place]
    own = board.row(visit.entry.number) if visit.entry and final and terms.has_prizes else None
    repeats_the_table = follows_from_losses(terms) and not terms.least_prize
    return visit.render(
        "results/results.html",
        draw=final,
        payouts=payouts,
        has_table=bool(payouts.lines or payouts.not_awarded),
        page=page,
        lines=[(*table.line(it), addresses.get(it) if it in table.owed else "") for it in page],
        own=table.line(own.entry) if own else None,
        basis=table.basis,
        board=board,
        shown=shown,
        measure=column.title,
        leaders=[(row, column.text(row), table.total_of(row.entry)) for row in leaders],
        shows_leaders=bool(final and leaders and not repeats_the_table),
        interventions=interventions_for(visit.role),
        **(_of_the_final(visit.role, final, board) if final else {}),
    )
