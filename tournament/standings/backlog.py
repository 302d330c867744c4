"""Whose estimates are out of date."""

from django.db.models import F, Q

from tournament.draws.backlog import tournaments_with_long_draws
from tournament.prices.bankrolls import is_quick
from tournament.prices.refreshing import tournaments_with_stale_markets
from tournament.tournaments.models import Tournament


def tournaments_with_stale_estimates() -> set[int]:
    fresh = Q(
        estimates__results_version=F("results_version"), estimates__entry_count=F("entry_count")
    )
    stale = Tournament.objects.filter(~fresh | Q(estimates=None), is_staged=False)
    # The regret needs the prices. Two workers should not both work out a large tournament's.
    unpriced = Tournament.objects.filter(pk__in=tournaments_with_stale_markets())
    slow = {tournament.pk for tournament in unpriced if not is_quick(tournament)}
    return set(stale.values_list("pk", flat=True)) - slow - tournaments_with_long_draws()
