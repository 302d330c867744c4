"""Ending a tournament."""

from forecasting.errors import InvalidInput
from forecasting.files.text import plural
from forecasting.receipts import records
from forecasting.receipts.eligibility import ELIGIBILITY
from tournament.draws.interventions import left_out
from tournament.ledger.writing import writing
from tournament.machinery.texts import check_text
from tournament.tournaments.models import Tournament


def finalise(tournament: Tournament, reason: str = "") -> None:
    """Freezes the standings. A task then holds the final draw. A second call changes nothing.

    The reason is public, and says why applicants who forecast were not admitted.
    """
    check_text(reason, "reason", 1000)
    with writing(tournament, after_final=True, action="Finalised the tournament") as ledger:
        if tournament.is_over:
            return
        published = tournament.events.published()
        if not published.exists():
            raise InvalidInput("The tournament has no events yet.")
        if unsettled := published.unsettled().count():
            raise InvalidInput(f"Resolve, annul or withdraw every event first: {unsettled} left.")
        if tournament.terms.has_prizes and not reason.strip() and (out := left_out(tournament)):
            raise InvalidInput(
                f"This leaves out {plural(len(out), 'applicant')} who forecast. Admit them, or say "
                "why they were never admitted. The reason goes into the public ledger.",
                "reason",
            )
        tournament.finalised_at, tournament.eligibility_rule = ledger.at, ELIGIBILITY
        ledger.append(records.Finalised(eligibility=ELIGIBILITY, reason=reason.strip()))
