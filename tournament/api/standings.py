from decimal import Decimal
from typing import Annotated

import msgspec
from django.urls import path

from forecasting import limits
from forecasting.units import amount_of
from tournament.api.endpoint import Endpoint, Page, Paging, Words, operation
from tournament.lab.comparisons import Compared, comparisons_of
from tournament.standings.leaderboard import Standing, current_estimates, leaderboard_of
from tournament.standings.regret import Regret
from tournament.standings.track_record import track_record_of


class BoardFilter(Paging):
    limit: Annotated[int, msgspec.Meta(ge=1, le=limits.EXPERTS)] = 100
    search: Words = ""


class RegretShown(msgspec.Struct):
    is_ready: bool
    """False while the figures are being worked out afresh."""
    edge: float | None
    regret: Regret | None
    other_rules: list[Compared]


class TrackRecordShown(msgspec.Struct):
    standing: Standing
    losses: dict[int, float]
    """By event number."""
    calibration: list[tuple[float, float, int]]
    """The mean probability given, the share that happened, and the count."""
    ranks: list[tuple[int, int]]
    """After how many events, and the rank then."""
    earnings: Decimal


class Standings(Endpoint):
    @operation()
    def get(self, query: BoardFilter) -> Page[Standing]:
        """The leaderboard. Odds are null while they are being worked out afresh."""
        board = leaderboard_of(self.tournament)
        order = board.order(query.search)
        return Page(len(order), board.rows(order[query.window]))


class RegretFigures(Endpoint):
    @operation()
    def get(self) -> RegretShown:
        estimates = current_estimates(
            self.tournament, "regret", "edge", "losses_hash", "tournament"
        )
        return (
            RegretShown(True, estimates.edge, estimates.regret, comparisons_of(estimates))
            if estimates
            else RegretShown(False, None, None, [])
        )


class OneEntry(Endpoint):
    @operation()
    def get(self) -> TrackRecordShown:
        """An expert's record, from closed events only."""
        entry = self.tournament.entries.get(
            number=self.kwargs["number"], number__lte=self.tournament.entry_count
        )
        record, [standing] = (
            track_record_of(entry),
            leaderboard_of(self.tournament).rows([entry.number]),
        )
        return TrackRecordShown(
            standing, record.losses, record.calibration, record.ranks, amount_of(record.earnings)
        )


tournament_routes = [
    path("leaderboard/", Standings.as_view()),
    path("entries/<int:number>/", OneEntry.as_view()),
    path("regret/", RegretFigures.as_view()),
]
