"""Agreeing that one's private comments go to the organisers, where reasons are required.

Nothing but the author's own act gives consent, and it covers only what they write afterwards.
"""

from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from tournament.experts.models import Expert
from tournament.ledger.writing import writing
from tournament.tournaments.models import Tournament


def give_consent(tournament: Tournament, expert: Expert) -> None:
    with writing(tournament, action="Agreed to share private reasons"):
        if not tournament.requires_reasons:
            raise InvalidInput(
                gettext("This tournament requires no reasons, so it needs no consent.")
            )
        tournament.consenting.add(expert)


def has_consented(tournament: Tournament, expert: Expert) -> bool:
    return tournament.requires_reasons and tournament.consenting.filter(pk=expert.pk).exists()
