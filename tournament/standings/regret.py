"""The figures of the regret dashboard."""

from itertools import count
from typing import TypedDict, cast

import numpy as np

from forecasting.batches import Progress, affordable
from forecasting.history import History
from forecasting.odds import estimate_odds
from forecasting.randomness import Simulation
from forecasting.regret import best_totals, estimate_bandit_regret
from forecasting.standings import checkpoints
from forecasting.units import WORST, Floats, Ints, microseconds
from tournament.draws.history import setup_of
from tournament.draws.models import Draw
from tournament.events.batches import batches
from tournament.prices.quotes import price_losses
from tournament.storage import save_fields
from tournament.tournaments.models import Tournament

_ODDS_BUDGET = 60_000_000
_CHART_POINTS = 120


class Regret(TypedDict):
    rounds: list[int]
    curves: dict[str, list[float]]
    """`realised`, `expected`, `raffle` and `price`; or an `estimate`, its `low` and its `high`."""
    is_estimate: bool
    expected_error: float | None
    best_entry: int | None
    best_mean_loss: float | None


def add_missing_odds(tournament: Tournament, history: History, progress: Progress) -> None:
    """Each past draw's odds, with the pool and losses that it really had. They never change."""
    missing = tournament.draws.public().filter(odds=None, event__isnull=False, pool_size__gt=0)
    ids = list(missing.values_list("pk", flat=True))
    done = count()
    for batch in batches(tournament, ids):
        draws = list(Draw.objects.filter(pk__in=batch).select_related("event__summary"))
        for draw in draws:
            progress(next(done), len(ids))
            setup = setup_of(history, tournament, draw.event, draw.version)
            # A rule reads only a few cells of the view, so no draw's losses are copied.
            losses, repeats = cast(Ints, setup.losses), _repeats(len(history.events), draw)
            draw.odds = estimate_odds(setup.rule.play, losses, Simulation(draw.pk), repeats).chances
        save_fields(draws, "odds")


def _repeats(events: int, draw: Draw) -> int:
    # Errors average out over the rounds, so a long tournament needs few repeats of each.
    return affordable(
        _ODDS_BUDGET // max(100, events), draw.lottery_count + draw.pool_size, 16, 2000
    )


def regret_of(
    tournament: Tournament, history: History, numbers: list[int], losses: Ints
) -> Regret | None:
    """`losses[event, entry number]` holds the events in `numbers`."""
    drawn = (
        tournament.draws.public()
        .filter(event__isnull=False, pool_size__gt=0)
        .defer("highlights", "tally")
    )
    if not tournament.terms.asks_one_expert:
        drawn = drawn.filter(odds__isnull=False)
    draws = {draw.number: draw for draw in drawn}
    rounds = [
        (draws[number], row) for number, row in zip(numbers, losses, strict=True) if number in draws
    ]
    if not rounds:
        return None
    in_play = np.zeros(losses.shape[1], dtype=np.bool_)
    for draw, _ in rounds:
        in_play[draw.ranking] = True
    experts = np.flatnonzero(in_play)
    winners = np.array([draw.ranking[0] for draw, _ in rounds])
    incurred = (
        np.array([row[winner] for (_, row), winner in zip(rounds, winners, strict=True)]) / WORST
    )

    if tournament.terms.asks_one_expert:
        explorers = np.where(
            [bool(draw.explored) for draw, _ in rounds], np.searchsorted(experts, winners), -1
        )
        found = estimate_bandit_regret(incurred, explorers, len(experts))
        best = None if found.best_expert is None else int(experts[found.best_expert])
        curves = {"estimate": found.estimate, "low": found.low, "high": found.high}
        return _regret(curves, best_entry=best)

    matrix = np.array([row[experts] for _, row in rounds])
    expected, raffle, variance = np.array(
        [_round_means(draw, row, len(history.events)) for draw, row in rounds]
    ).T
    best_so_far = best_totals(matrix)
    incurred_by = {"realised": incurred, "expected": expected, "raffle": raffle}
    of_prices = {} if tournament.is_bandit else price_losses(tournament)
    if all(draw.number in of_prices for draw, _ in rounds):
        incurred_by["price"] = np.array([of_prices[draw.number] for draw, _ in rounds])
    totals = matrix.sum(axis=0)
    regret = _regret(
        {name: each.cumsum() - best_so_far for name, each in incurred_by.items()},
        int(experts[totals.argmin()]),
    )
    regret["expected_error"] = float(np.sqrt(variance.sum()))
    regret["best_mean_loss"] = float(totals.min() / len(rounds) / WORST)
    return regret


def comparable_losses(tournament: Tournament, history: History, losses: Ints) -> Ints | None:
    """The eligible entries' columns, if other rules can be replayed on them."""
    eligible = losses.take(history.eligible(microseconds(tournament.ledger_at) + 1), axis=1)
    return eligible if eligible.size and not tournament.terms.asks_one_expert else None


def _round_means(draw: Draw, row: Ints, events: int) -> tuple[float, float, float]:
    """The expected loss, a raffle's, and a bound on the variance of the first as an estimate."""
    assert draw.odds is not None
    losses, chances = row[np.sort(draw.ranking)] / WORST, draw.odds
    expected = float(chances @ losses)
    return (
        expected,
        float(losses.mean()),
        float(chances @ (losses - expected) ** 2 / _repeats(events, draw)),
    )


def _regret(curves: dict[str, Floats], best_entry: int | None) -> Regret:
    shown = checkpoints(len(next(iter(curves.values()))), _CHART_POINTS)
    return {
        "rounds": (shown + 1).tolist(),
        "curves": {name: curve[shown].round(6).tolist() for name, curve in curves.items()},
        "is_estimate": "estimate" in curves,
        "expected_error": None,
        "best_entry": best_entry,
        "best_mean_loss": None,
    }
