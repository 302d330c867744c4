"""The leaderboard. It takes a fixed number of queries, whatever the number of rows."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import msgspec
import numpy as np
from django.db.models import Count

from forecasting.files.text import fold
from forecasting.standings import shared_ranks
from forecasting.units import WORST, Floats, Ints
from tournament.arrays import padded
from tournament.resolution.scoreboard import Totals
from tournament.standings.models import Estimates
from tournament.storage import BATCH_ROWS
from tournament.tournaments.models import Tournament

_UNSCORED = 2 * WORST


class Standing(msgspec.Struct):
    entry: int
    name: str
    is_bot: bool
    is_eligible: bool
    rank: int | None
    rank_range: tuple[int, int] | None
    mean_loss: float | None
    answered: int
    selected: int
    odds: float | None
    odds_error: float | None


def current_estimates(tournament: Tournament, *fields: str) -> Estimates | None:
    """None while it is being worked out afresh: stale odds are never shown."""
    estimates = Estimates.objects.filter(
        tournament=tournament, results_version=tournament.results_version
    )
    return estimates.only("entry_count", *fields).first()


class Leaderboard:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        totals = Totals(tournament)
        # Whole numbers, so that equal totals tie exactly.
        means = np.where(totals.scored > 0, totals.losses // totals.scored.clip(1), _UNSCORED)
        ranks = np.concatenate([[0], shared_ranks(means[1:])])
        self._order = np.argsort(ranks[1:], kind="stable") + 1
        self.estimates = current_estimates(tournament, "chances", "errors", "rank_ranges", "edge")
        self._columns = (means, ranks, totals.answered, *self._estimates_columns(len(means)))
        rounds = tournament.draws.public().filter(event__isnull=False)
        self._selected = dict(rounds.values_list("selected__number").annotate(Count("pk")))

    def order(self, search: str = "") -> Ints:
        """Entry numbers from first to last."""
        if not search:
            return self._order
        found = self.tournament.entries.filter(search_name__contains=fold(search))
        return self._order[np.isin(self._order, list(found.values_list("number", flat=True)))]

    def _people(self, **which: object) -> dict[int, tuple[int, str, bool, str]]:
        entries = self.tournament.entries.filter(**which)
        rows = entries.values_list("number", "name", "is_bot", "exclusion_reason")
        return {row[0]: row for row in rows}

    @cached_property
    def _everyone(self) -> dict[int, tuple[int, str, bool, str]]:
        return self._people()

    def rows(self, numbers: Sequence[int] | Ints) -> list[Standing]:
        wanted = np.asarray(numbers, dtype=np.int64)
        is_few = len(wanted) <= BATCH_ROWS
        people = self._people(number__in=wanted.tolist()) if is_few else self._everyone
        rows = []
        for number, mean, rank, answered, odds, error, best, worst in zip(
            wanted.tolist(), *(column[wanted].tolist() for column in self._columns), strict=True
        ):
            _, name, is_bot, exclusion = people[number]
            is_scored, has_odds = mean != _UNSCORED, odds >= 0
            rows.append(
                Standing(
                    number,
                    name,
                    is_bot,
                    not exclusion,
                    rank if is_scored else None,
                    (best, worst) if best else None,
                    mean / WORST if is_scored else None,
                    answered,
                    self._selected.get(number, 0),
                    odds if has_odds else None,
                    error if has_odds else None,
                )
            )
        return rows

    def _estimates_columns(self, length: int) -> list[Ints | Floats]:
        """Odds (-1 if unknown), their error, and both ends of the rank's range (0 if unknown)."""
        estimates = self.estimates or Estimates()
        columns: list[Ints | Floats] = []
        for stored in (estimates.chances, estimates.errors):
            known = stored[:length]
            columns.append(np.concatenate([known, np.full(length - len(known), -1.0)]))
        ranges = padded(estimates.rank_ranges[: 2 * length], 2 * length).reshape(length, 2)
        return [*columns, *ranges.T]


@lru_cache(8)
def _remembered(tournament: Tournament, edition: str) -> Leaderboard:
    return Leaderboard(tournament)


def leaderboard_of(tournament: Tournament) -> Leaderboard:
    """It is the same for every reader, and any change to it makes a new edition."""
    return _remembered(tournament, tournament.edition)
