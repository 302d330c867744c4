"""Each entry's running totals, so that a leaderboard never has to read every loss."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from forecasting.scoring import widened
from forecasting.units import Ints
from tournament.arrays import padded
from tournament.events.models import Event
from tournament.resolution.models import Scoreboard, Settlement
from tournament.tournaments.models import Tournament


class Totals:
    """Arrays by entry number. Index 0 is unused."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._board = board = Scoreboard.objects.filter(
            tournament=tournament
        ).first() or Scoreboard(tournament=tournament)
        # The board may have been written since the tournament was loaded.
        length = tournament.entry_count + 1
        arrays = board.losses, board.scored, board.answered, board.imported
        self._losses, self._scored, self.answered, self.imported = (
            padded(each[:length], length) for each in arrays
        )

    @property
    def losses(self) -> Ints:
        return self._losses + self._board.shared_loss - sum(self._waiting)

    @property
    def scored(self) -> Ints:
        return self._scored + self._board.shared_events - len(self._waiting)

    @cached_property
    def _waiting(self) -> list[Ints]:
        """The board holds every result, also one whose condition is not yet decided."""
        entries = self._tournament.entry_count
        waiting = Settlement.objects.waiting().filter(event__tournament=self._tournament)
        rows = waiting.values_list("losses", flat=True) if waiting.exists() else []
        return [widened(row[: entries + 1], entries) for row in rows]

    def add(self, event: Event, row: Ints, sign: int) -> None:
        row = widened(row, self._tournament.entry_count)
        if not self._tournament.terms.asks_one_expert:
            self._board.shared_loss += sign * int(row[0])
            self._board.shared_events += sign
            self._losses += sign * (row - row[0])
        elif event.asked:
            self._losses[event.asked.number] += sign * row[event.asked.number]
            self._scored[event.asked.number] += sign

    def save(self) -> None:
        board = self._board
        board.losses, board.scored, board.answered = self._losses, self._scored, self.answered
        board.imported = self.imported
        board.save()


@contextmanager
def changing(tournament: Tournament) -> Iterator[Totals]:
    """The caller holds the tournament's lock."""
    totals = Totals(tournament)
    yield totals
    totals.save()
