"""Working through many events in little memory."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tournament.tournaments.models import Tournament

Item = TypeVar("Item")
_BATCH_FORECASTS = 200_000


def batches(tournament: Tournament, events: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Few enough events at a time that their forecasts fit in a little memory."""
    size = max(1, min(200, _BATCH_FORECASTS // max(1, tournament.entry_count)))
    return (events[start : start + size] for start in range(0, len(events), size))
