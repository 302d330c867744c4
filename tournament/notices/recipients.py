from typing import NamedTuple

from tournament.outbox.models import Mail
from tournament.outbox.posting import Letter
from tournament.tournaments.models import Tournament

MOST_LISTED = 25
"""A digest names this many events, and counts the rest."""


class Recipient(NamedTuple):
    entry: int
    address: str

    def mail(self, letter: Letter, key: str) -> Mail:
        return letter.to(self.address, key=f"{key}/{self.entry}")


def recipients(tournament: Tournament, **which: object) -> list[Recipient]:
    entries = tournament.entries.with_access().filter(number__lte=tournament.entry_count, **which)
    rows = entries.order_by("number").values_list("number", "expert__email")
    return [Recipient(*row) for row in rows]
