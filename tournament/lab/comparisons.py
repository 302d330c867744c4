"""What each rule would have done on a tournament's forecasts."""

from typing import TypedDict

import numpy as np
from django.db.models import F, QuerySet

from forecasting.batches import affordable
from forecasting.randomness import Simulation
from forecasting.regret import replay
from forecasting.rules import ALL_RULES, suited_rule
from forecasting.selection import Setting
from forecasting.trials import NEVER
from forecasting.units import Ints
from tournament.draws.history import load_history
from tournament.lab.models import Comparison
from tournament.tournaments.models import Tournament

_BUDGET = 10_000_000


class Compared(TypedDict):
    rule: str
    label: str
    regret: float | None
    """Null while it is being worked out."""
    error: float | None


def comparisons_of(tournament: Tournament, scored_events: int) -> list[Compared]:
    if tournament.terms.asks_one_expert or not scored_events:
        return []
    fresh = Comparison.objects.filter(
        tournament=tournament, revision__gte=tournament.scores_revision
    ).first()
    regrets = fresh.regrets if fresh else dict.fromkeys(ALL_RULES, (None, None))
    return [
        Compared(rule=name, label=rule.label(), regret=regrets[name][0], error=regrets[name][1])
        for name, rule in ALL_RULES.items()
        if name in regrets
    ]


def stale_comparisons() -> QuerySet[Tournament]:
    """They wait for the estimates, which more readers look at."""
    return Comparison.lagging("scores_revision").filter(
        estimates__revision=F("figures_revision"), estimates__scored_events__gt=0
    )


def compare_rules(tournament: Tournament) -> None:
    losses = _compared_losses(tournament)
    regrets = {name: _replayed(name, losses) for name in ALL_RULES if losses.size}
    Comparison.store(tournament, {"regrets": regrets})


def _compared_losses(tournament: Tournament) -> Ints:
    """Of the entries that are in, and were at the last result: later ones would only be filler.

    A bandit has not seen enough of anyone's.
    """
    history = load_history(tournament)
    if tournament.terms.asks_one_expert or not history.scoring:
        return np.empty(0, dtype=np.int64)
    last_result = max(result.at for result in history.scoring.values())
    entries = np.intersect1d(history.eligible(last_result + 1), history.eligible(NEVER))
    return history.event_losses()[1].take(entries, axis=1)


def _replayed(name: str, losses: Ints) -> tuple[float, float]:
    """The seed is fixed, so the figure does not depend on which worker gets it."""
    rule = suited_rule(name, Setting(*losses.shape))
    runs = affordable(_BUDGET, rule.season_cost(*losses.shape), 4, 1000)
    result = replay(rule, losses, Simulation(0), runs)
    return result.regret, result.regret_se
