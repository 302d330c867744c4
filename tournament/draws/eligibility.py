"""Who would be in the final draw if it were held now."""

from django.db.models import Q

from forecasting.receipts.eligibility import Bar, Eligibility
from forecasting.receipts.records import FINAL, VERSION
from tournament.events.status import Status
from tournament.resolution.models import CloseSummary
from tournament.resolution.scoreboard import Totals
from tournament.tournaments.models import Tournament


def eligibility_of(tournament: Tournament, version: int | None = None) -> Eligibility:
    """It reads closed events only, so it tells nothing of a sealed forecast.

    A final draw that has been announced keeps the rules of its `version`.
    """
    if version is None and tournament.finalised_at:
        version = tournament.draws.filter(number=FINAL).values_list("version", flat=True).first()
    summaries = CloseSummary.objects.filter(event__tournament=tournament)
    unscored = summaries.filter(event__resolution__in=[Status.ANNULLED, Status.VOID])
    last = tournament.entry_count
    return Eligibility.of(
        _barred(tournament),
        Totals(tournament).answered,
        summaries.count(),
        (each[each <= last] for each in unscored.values_list("forecasters", flat=True)),
        tournament.terms.required_share,
        version or VERSION,
    )


def _barred(tournament: Tournament) -> dict[int, Bar]:
    is_barred = Q(excluded_at__isnull=False) | Q(is_waiting=True)
    if tournament.is_bandit and (start := tournament.starts_at):
        is_barred |= Q(joined_at__gte=start) | Q(admitted_at__gte=start)
    entries = tournament.entries.filter(is_barred, number__lte=tournament.entry_count)
    return {
        number: "excluded" if excluded_at else "waiting" if is_waiting else "after_roster"
        for number, excluded_at, is_waiting in entries.values_list(
            "number", "excluded_at", "is_waiting"
        )
    }
