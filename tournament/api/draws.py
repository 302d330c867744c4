from decimal import Decimal
from typing import Annotated, Self, cast

import msgspec
from django.urls import path
from msgspec import UNSET, UnsetType

from forecasting.receipts.v2 import Receipt, Record
from forecasting.units import amount_of
from tournament.api.endpoint import Endpoint, Number, Page, Paging, operation
from tournament.draws.models import Draw
from tournament.draws.reading import receipt_of


class DrawShown(msgspec.Struct, kw_only=True):
    event: int
    """0 for the final draw."""
    selected: int | None
    explored: bool | None
    fee: Decimal
    pool_size: int
    lotteries: int
    inputs_hash: str
    beacon_round: int | None
    ranking: list[int] | UnsetType = UNSET
    """Entry numbers, winner first. Lists leave it out."""

    @classmethod
    def of(cls, it: Draw) -> Self:
        return cls(
            event=it.number,
            selected=it.selected.number if it.selected else None,
            explored=it.explored,
            fee=amount_of(it.fee),
            pool_size=it.pool_size,
            lotteries=it.lottery_count,
            inputs_hash=it.inputs_hash,
            beacon_round=it.beacon_round,
        )


class LedgerFilter(Paging):
    limit: Annotated[int, msgspec.Meta(ge=1, le=100)] = 20
    event: Number | UnsetType = UNSET


class Draws(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[DrawShown]:
        draws = self.tournament.draws.public().select_related("selected").order_by("number")
        return query.page(
            draws.defer("ranking", "tally", "awards", "highlights", "odds"), DrawShown.of
        )


class OneDraw(Endpoint):
    @operation()
    def get(self) -> DrawShown:
        """An event's draw, by the event's number. The final draw is 0."""
        draw = self.tournament.draws.public().get(number=self.kwargs["number"])
        return msgspec.structs.replace(DrawShown.of(draw), ranking=draw.ranking.tolist())


class DrawReceipt(Endpoint):
    @operation()
    def get(self) -> Receipt:
        """What `truecast verify` checks."""
        draw = self.tournament.draws.public().get(number=self.kwargs["number"])
        return cast(Receipt, msgspec.Raw(receipt_of(draw)))


class Ledger(Endpoint):
    @operation()
    def get(self, query: LedgerFilter) -> Page[Record]:
        """Each record is sent byte for byte as it was hashed."""
        records = self.tournament.ledger.order_by("seq")
        if query.event is not UNSET:
            records = records.filter(event_number=query.event)
        return query.page(
            records.values_list("line", flat=True), lambda line: cast(Record, msgspec.Raw(line))
        )


tournament_routes = [
    path("draws/", Draws.as_view()),
    path("draws/<int:number>/", OneDraw.as_view()),
    path("draws/<int:number>/receipt/", DrawReceipt.as_view()),
    path("ledger/", Ledger.as_view()),
]
