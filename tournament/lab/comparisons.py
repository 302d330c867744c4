"""What each rule would have done on a tournament's forecasts. Each rule is a task of its own."""

from typing import TypedDict

from django.db.models import Count, F, Q, QuerySet

from forecasting.batches import Progress, affordable, no_progress
from forecasting.randomness import Simulation
from forecasting.regret import replay
from forecasting.rules import ALL_RULES, suited_rule
from forecasting.selection import Setting
from tournament.draws.history import load_history
from tournament.lab.models import Comparison
from tournament.standings.models import Estimates
from tournament.standings.regret import compared_entries, hash_of_losses

_BUDGET = 10_000_000


class Compared(TypedDict):
    rule: str
    label: str
    regret: float | None
    """Null while it is being worked out."""
    error: float | None


def comparisons_of(estimates: Estimates) -> list[Compared]:
    fresh = Comparison.objects.filter(
        tournament=estimates.tournament_id, losses_hash=estimates.losses_hash
    )
    found = {rule: figures for rule, *figures in fresh.values_list("rule", "regret", "error")}
    return [
        Compared(rule=name, label=rule.label(), regret=regret, error=error)
        for name, rule in (ALL_RULES.items() if estimates.losses_hash else ())
        for regret, error in [found.get(name, (None, None))]
    ]


def stale_comparisons() -> QuerySet[Comparison]:
    shown = Estimates.objects.filter(tournament__is_staged=False)
    estimates = shown.exclude(losses_hash="").values("tournament")
    lacking = estimates.annotate(rules=Count("tournament__comparisons")).filter(
        rules__lt=len(ALL_RULES)
    )
    Comparison.objects.bulk_create(
        [
            Comparison(tournament_id=row["tournament"], rule=name)
            for row in lacking
            for name in ALL_RULES
        ],
        ignore_conflicts=True,
    )
    return Comparison.objects.filter(
        ~Q(losses_hash=F("tournament__estimates__losses_hash")),
        tournament__in=estimates,
        tournament__estimates__results_version=F("tournament__results_version"),
        tournament__estimates__entry_count=F("tournament__entry_count"),
    )


def compare(comparison: Comparison, progress: Progress = no_progress) -> None:
    """The seed is fixed, so the figure does not depend on which worker gets it."""
    tournament = comparison.tournament
    history = load_history(tournament)
    losses, entries = history.event_losses()[1], compared_entries(tournament, history)
    if losses_hash := hash_of_losses(losses, entries):
        losses = losses.take(entries, axis=1)
        rule = suited_rule(comparison.rule, Setting(*losses.shape))
        runs = affordable(_BUDGET, rule.season_cost(*losses.shape), 4, 1000)
        result = replay(rule, losses, Simulation(0), runs, progress)
        comparison.regret, comparison.error = result.regret, result.regret_se
        comparison.losses_hash = losses_hash
        comparison.save(update_fields=["regret", "error", "losses_hash"])
