"""Whose estimates are out of date."""

from django.db.models import F, Q

from tournament.draws.backlog import tournaments_with_long_draws
from tournament.tournaments.models import Tournament


def tournaments_with_stale_estimates() -> set[int]:
    fresh = Q(
        estimates__results_version=F("results_version"), estimates__entry_count=F("entry_count")
    )
    stale = Tournament.objects.filter(~fresh | Q(estimates=None))
    return set(stale.values_list("pk", flat=True)) - tournaments_with_long_draws()
