from typing import NamedTuple

from tournament.outbox.models import Mail
from tournament.outbox.posting import Letter
from tournament.outbox.subscriptions import MailKind
from tournament.tournaments.models import Tournament

MOST_LISTED = 25
"""A digest names this many events, and counts the rest."""


class Recipient(NamedTuple):
    entry: int
    address: str
    subscription: str
    language: str

    def mail(self, letter: Letter, key: str) -> Mail:
        return letter.to(self.address, key=f"{key}/{self.entry}", subscription=self.subscription)


def recipients(
    tournament: Tournament, kind: MailKind | None = None, **which: object
) -> list[Recipient]:
    """Mail of no `kind` cannot be turned off."""
    if kind:
        which[f"expert__{kind}"] = True
    entries = tournament.entries.with_access().filter(number__lte=tournament.entry_count, **which)
    rows = entries.order_by("number").values_list(
        "number", "expert__email", "expert", "expert__language"
    )
    return [
        Recipient(entry, address, kind.subscription_of(expert) if kind else "", language)
        for entry, address, expert, language in rows
    ]
