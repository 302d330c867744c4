"""Working through many events in little memory."""

import gc
from collections.abc import Iterator, Sequence
from typing import TypeVar

from tournament.tournaments.models import Tournament

Item = TypeVar("Item")
_BATCH_FORECASTS, _MOST_EVENTS = 200_000, 200


def batches(tournament: Tournament, events: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Few enough events at a time that their forecasts fit in a little memory."""
    size = max(1, min(_MOST_EVENTS, _BATCH_FORECASTS // max(1, tournament.entry_count)))
    for start in range(0, len(events), size):
        if start and size < _MOST_EVENTS:
            gc.collect()  # related rows refer to each other, so nothing else frees their arrays
        yield events[start : start + size]
