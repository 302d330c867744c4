"""Working through many events in little memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from django.db.models import Model

from tournament.tournaments.models import Tournament

Item = TypeVar("Item")
_BATCH_FORECASTS, _MOST_EVENTS = 200_000, 200


def batches(tournament: Tournament, events: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Few enough events at a time that their forecasts fit in a little memory."""
    size = max(1, min(_MOST_EVENTS, _BATCH_FORECASTS // max(1, tournament.entry_count)))
    for start in range(0, len(events), size):
        yield events[start : start + size]


def drop_related(rows: Iterable[Model]) -> None:
    """An event, its summary and its draw refer to each other, which keeps their arrays alive."""
    for row in rows:
        row._state.fields_cache.clear()
