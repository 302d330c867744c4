from decimal import Decimal
from typing import Annotated

import msgspec

from forecasting import limits
from forecasting.units import amount_of
from tournament.api.endpoint import Endpoint, Page, Paging, Words, operation
from tournament.draws.payouts import payouts_of
from tournament.draws.profile import record_of
from tournament.draws.regret import Regret
from tournament.draws.standings import Standing, current_outlook, leaderboard_of
from tournament.lab.comparisons import Compared, comparisons_of


class BoardFilter(Paging):
    limit: Annotated[int, msgspec.Meta(ge=1, le=limits.EXPERTS)] = 100
    search: Words = ""


class RegretShown(msgspec.Struct):
    is_ready: bool
    """False while the figures are being worked out afresh."""
    edge: float | None
    regret: Regret | None
    other_rules: list[Compared]


class RecordShown(msgspec.Struct):
    standing: Standing
    losses: dict[int, float]
    """By event number."""
    calibration: list[tuple[float, float, int]]
    """The mean probability given, the share that happened, and the count."""
    ranks: list[tuple[int, int]]
    """After how many events, and the rank then."""
    earnings: Decimal


class Owed(msgspec.Struct):
    entry: int
    name: str
    place: int | None
    fees: Decimal
    prize: Decimal
    total: Decimal


class PayoutsShown(msgspec.Struct):
    unit: str
    is_final: bool
    purse: Decimal
    not_awarded: Decimal
    owed: list[Owed]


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
        outlook = current_outlook(self.tournament, "regret", "edge", "losses_hash", "tournament")
        return (
            RegretShown(True, outlook.edge, outlook.regret, comparisons_of(outlook))
            if outlook
            else RegretShown(False, None, None, [])
        )


class OneEntry(Endpoint):
    @operation()
    def get(self) -> RecordShown:
        """An expert's record, from closed events only."""
        entry = self.tournament.entries.get(
            number=self.kwargs["number"], number__lte=self.tournament.entry_count
        )
        record, [standing] = record_of(entry), leaderboard_of(self.tournament).rows([entry.number])
        return RecordShown(
            standing, record.losses, record.calibration, record.ranks, amount_of(record.earnings)
        )


class Payouts(Endpoint):
    @operation()
    def get(self) -> PayoutsShown:
        payouts = payouts_of(self.tournament)
        owed = [
            Owed(
                it.entry,
                it.name,
                it.place,
                amount_of(it.fees),
                amount_of(it.prize),
                amount_of(it.total),
            )
            for it in payouts.lines
        ]
        return PayoutsShown(
            self.tournament.terms.unit,
            payouts.is_final,
            amount_of(payouts.purse),
            amount_of(payouts.not_awarded),
            owed,
        )
