from django.db.models import QuerySet

from forecasting.lab.advice import simulate_rules
from tournament.lab.comparisons import compare_rules, stale_comparisons
from tournament.lab.models import Comparison, StoredAdvice
from tournament.machinery.sweeps import sweep
from tournament.tournaments.models import Tournament


def _newest(waiting: QuerySet[StoredAdvice] | QuerySet[Tournament]) -> list[int]:
    """Few at a time, so that the lab never fills the queue that prizes also use."""
    return list(waiting.order_by("-pk").values_list("pk", flat=True)[:2])


@sweep(each=lambda: _newest(StoredAdvice.objects.filter(advice__isnull=True)), lease=StoredAdvice)
def work_out_advice(advice_id: int) -> None:
    row = StoredAdvice.objects.filter(pk=advice_id)
    for size in row:
        row.update(advice=simulate_rules(size.experts, size.events))


@sweep(each=lambda: _newest(stale_comparisons()), lease=Comparison, by="tournament_id")
def work_out_comparisons(tournament_id: int) -> None:
    compare_rules(Tournament.objects.get(pk=tournament_id))
