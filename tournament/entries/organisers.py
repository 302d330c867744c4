"""Who organises a tournament. They may forecast, but cannot win, even after they step down."""

from django.db.models import F

from forecasting.errors import InvalidInput
from tournament.entries.entering import exclude_barred
from tournament.entries.models import FormerOrganiser
from tournament.experts.addresses import clean_address
from tournament.experts.models import Expert
from tournament.ledger.writing import Ledger, writing
from tournament.tournaments.models import Tournament


def account_at(email: str) -> Expert:
    expert = Expert.objects.filter(email=clean_address(email)).first()
    if expert is None:
        raise InvalidInput("No account has that address. Ask them to sign up first.", "email")
    return expert


def add_organiser(tournament: Tournament, email: str) -> None:
    _appoint(tournament, account_at(email))


def _appoint(tournament: Tournament, expert: Expert) -> None:
    action = f"Made account {expert.pk} an organiser"
    with writing(tournament, after_final=True, action=action) as ledger:
        tournament.organisers.add(expert)
        _bar(ledger, expert)


def _bar(ledger: Ledger, expert: Expert) -> None:
    exclude_barred(ledger, list(ledger.tournament.entries.filter(expert=expert)))


def remove_organiser(tournament: Tournament, expert: Expert) -> None:
    with writing(tournament, after_final=True, action=f"Removed account {expert.pk} as organiser"):
        tournament.organisers.remove(expert)
        tournament.former_organisers.get_or_create(expert=expert)
        if not tournament.organisers.exists():
            raise InvalidInput("A tournament needs an organiser. Add another first.")


def exclude_former_organisers() -> None:
    """Those whom version 1 let step down and join. A migration finds them, but cannot write to
    a ledger."""
    in_the_draws = FormerOrganiser.objects.filter(
        tournament__finalised_at=None,
        expert__entries__tournament=F("tournament"),
        expert__entries__excluded_at=None,
    )
    for former in in_the_draws:
        with writing(former.tournament, after_final=True) as ledger:
            _bar(ledger, former.expert)


def adopt_tournaments(admin: Expert) -> None:
    """Those imported before the site had an admin, or whose organisers have left."""
    for tournament in Tournament.objects.filter(organisers=None, is_staged=False):
        _appoint(tournament, admin)
