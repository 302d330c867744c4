"""Working out a tournament's odds, rank ranges and regret."""

import numpy as np

from forecasting.batches import Progress, affordable, no_progress
from forecasting.odds import estimate_odds
from forecasting.randomness import Simulation
from forecasting.receipts.canonical import sha256
from forecasting.rules import make_rule
from forecasting.standings import rank_history, rank_ranges
from forecasting.units import microseconds
from tournament.draws.history import load_history
from tournament.ledger.writing import writing
from tournament.standings.leaderboard import current_estimates
from tournament.standings.models import Estimates
from tournament.standings.regret import add_missing_odds, comparable_losses, regret_of
from tournament.tournaments.models import Tournament

_ODDS_BUDGET = 40_000_000


def refresh_estimates(tournament: Tournament, progress: Progress = no_progress) -> None:
    tournament.refresh_from_db()
    version = {"results_version": tournament.results_version, "entry_count": tournament.entry_count}
    history = load_history(tournament)
    source = Simulation(tournament.results_version)

    inputs, losses = history.draw_held_now(microseconds(tournament.ledger_at) + 1)
    rule = make_rule(inputs.rule, **inputs.parameters)
    repeats = affordable(_ODDS_BUDGET, sum(losses.shape), 500, 40_000)
    odds = estimate_odds(rule.play, losses, source, repeats, progress)
    chances, errors = np.zeros((2, tournament.entry_count + 1))
    chances[inputs.pool], errors[inputs.pool] = odds.chances, odds.errors

    numbers, losses = history.event_losses()
    ranges = ranks = np.empty(0, dtype=np.int64)
    if not tournament.terms.asks_one_expert:
        add_missing_odds(tournament, history, progress)
        if losses[:, 1:].size:
            no_entry = ((1, 0), (0, 0))
            ranges = np.pad(rank_ranges(losses[:, 1:], source.generator), no_entry)
            ranks = np.pad(rank_history(losses[:, 1:]), no_entry)
    compared = comparable_losses(tournament, history, losses)
    figures: dict[str, object] = {
        "chances": chances,
        "errors": errors,
        "edge": None if tournament.is_bandit else odds.edge,
        "rank_ranges": ranges,
        "rank_history": ranks,
        "scored_events": len(numbers),
        "losses_hash": "" if compared is None else sha256(compared.tobytes()),
    }
    if current_estimates(tournament) is None:  # otherwise someone has only joined
        figures["regret"] = regret_of(tournament, history, numbers, losses)
    with writing(tournament, after_final=True):
        # A slow worker must not put old figures over newer ones.
        newer = Estimates.objects.filter(
            tournament=tournament, results_version__gt=version["results_version"]
        )
        if not newer.exists():
            Estimates.objects.update_or_create(tournament=tournament, defaults=version | figures)
