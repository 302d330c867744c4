"""Who is owed what. Truecast records it, and moves no money."""

from dataclasses import dataclass

from django.db.models import Sum

from forecasting.receipts.records import FINAL
from tournament.tournaments.models import Tournament


@dataclass(frozen=True)
class Payout:
    """Amounts are in hundredths."""

    entry: int
    name: str
    place: int | None
    fees: int
    prize: int

    @property
    def total(self) -> int:
        return self.fees + self.prize


@dataclass(frozen=True)
class Payouts:
    lines: list[Payout]
    purse: int
    is_final: bool

    @property
    def fees(self) -> int:
        return sum(line.fees for line in self.lines)

    @property
    def prizes(self) -> int:
        return sum(line.prize for line in self.lines)

    @property
    def total(self) -> int:
        return self.fees + self.prizes

    @property
    def not_awarded(self) -> int:
        """What is left when there are fewer eligible entries than prizes."""
        return self.purse - self.prizes if self.is_final else 0


def payouts_of(tournament: Tournament) -> Payouts:
    draws = tournament.draws.public()
    fees = dict(draws.filter(fee__gt=0).values_list("selected__number").annotate(Sum("fee")))
    final = draws.filter(number=FINAL).first()
    ranking, awards = (final.outcome.ranking, final.outcome.awards) if final else ([], [])
    places = {entry: place for place, entry in enumerate(ranking, 1)}
    prizes = {entry: award for entry, award in zip(ranking, awards, strict=False) if award}
    names = dict(tournament.entries.values_list("number", "name")) if fees or prizes else {}
    lines = [
        Payout(entry, names[entry], places.get(entry), fees.get(entry, 0), prizes.get(entry, 0))
        for entry in fees.keys() | prizes.keys()
    ]
    lines.sort(key=lambda line: (-line.total, line.place or 0, line.entry))
    return Payouts(lines, sum(tournament.terms.prizes), final is not None)
