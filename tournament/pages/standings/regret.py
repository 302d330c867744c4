"""The regret dashboard."""

from typing import Any

from django.http import HttpResponse

from forecasting.selection import Truthfulness
from tournament.lab.comparisons import comparisons_of
from tournament.pages.access import Visit, tournament_page
from tournament.pages.standings.charts import regret_over_time
from tournament.standings.models import current_estimates
from tournament.visibility import visible_regret

_NEARLY_A_RAFFLE = 0.2


@tournament_page
def show(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    estimates = current_estimates(tournament, "regret", "edge", "scored_events")
    is_exact = tournament.terms.rule_class.truthfulness is Truthfulness.EXACT
    context: dict[str, Any] = {}
    if estimates and estimates.regret:
        figures = visible_regret(visit.role, estimates.regret)
        now = {curve: values[-1] for curve, values in figures["curves"].items()}
        if now.get("raffle", 0) > 0:
            closed = 1 - now["expected"] / now["raffle"]
            context = {"gap_closed": closed, "is_a_raffle": closed < _NEARLY_A_RAFFLE}
        context |= {
            "chart": regret_over_time(figures, is_belief_regret=is_exact),
            "now": now,
            "rounds": figures["rounds"][-1],
            "best": tournament.entries.filter(number=figures["best_entry"] or 0).first(),
            "other_rules": comparisons_of(tournament, estimates.scored_events),
        }
    return visit.render(
        "standings/regret.html", is_belief_regret=is_exact, estimates=estimates, **context
    )
