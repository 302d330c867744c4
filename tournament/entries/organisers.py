"""Who organises a tournament. They may forecast, but cannot win."""

from forecasting.errors import InvalidInput
from tournament.entries.entering import ORGANISERS_CANNOT_WIN, exclude_entry
from tournament.experts.models import Expert
from tournament.ledger.writing import writing
from tournament.tournaments.models import Tournament


def add_organiser(tournament: Tournament, email: str) -> None:
    expert = Expert.objects.filter(email=email.lower()).first()
    if expert is None:
        raise InvalidInput("No account has that address. Ask them to sign up first.", "email")
    with writing(tournament, after_final=True, action="Added an organiser") as ledger:
        tournament.organisers.add(expert)
        entry = tournament.entries.filter(expert=expert, excluded_at=None).first()
        if entry and not tournament.is_over:
            exclude_entry(ledger, entry, ORGANISERS_CANNOT_WIN)


def remove_organiser(tournament: Tournament, expert: Expert) -> None:
    with writing(tournament, after_final=True, action="Removed an organiser"):
        tournament.organisers.remove(expert)
        if not tournament.organisers.exists():
            raise InvalidInput("A tournament needs an organiser. Add another first.")


def adopt_tournaments(admin: Expert) -> None:
    """Those imported before the site had an admin, or whose organisers have left."""
    for tournament in Tournament.objects.filter(organisers=None, is_staged=False):
        add_organiser(tournament, admin.email)
