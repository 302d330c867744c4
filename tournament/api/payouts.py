from decimal import Decimal

import msgspec
from django.urls import path

from forecasting.units import amount_of
from tournament.api.endpoint import Endpoint, operation
from tournament.standings.payouts import payouts_of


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


tournament_routes = [
    path("payouts/", Payouts.as_view()),
]
