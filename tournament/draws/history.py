"""Loads a tournament's history from the database, as the verifier does from an export."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Q

from forecasting.history import History
from forecasting.receipts.merges import forecasters_at_close
from forecasting.receipts.receipt import Setup
from forecasting.receipts.records import VERSION
from forecasting.trials import NEVER, Result, Scheduled
from forecasting.units import Ints, microseconds
from tournament.draws.eligibility import eligibility_of
from tournament.events.models import Event
from tournament.resolution.models import Settlement
from tournament.tournaments.models import Tournament

_BATCH_LOSSES, _BATCH_ROWS, _KEPT_LOSSES = 2**17, 200, 2**19


@dataclass(frozen=True, slots=True)
class _StoredRow:
    """A result's losses, read only when they are needed, so that a receipt can be streamed."""

    read: Callable[[int], Ints]
    place: int

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Ints:
        return self.read(self.place)


def _row_reader(ids: list[int], entries: int) -> Callable[[int], Ints]:
    size = min(_BATCH_ROWS, _BATCH_LOSSES // (entries + 1))

    @lru_cache(_KEPT_LOSSES // (size * (entries + 1)))
    def batch(number: int) -> dict[int, Ints]:
        settlements = Settlement.objects.filter(pk__in=ids[number * size : (number + 1) * size])
        return dict(settlements.values_list("pk", "losses"))

    return lambda place: batch(place // size)[ids[place]]


def _results_of(tournament: Tournament) -> list[Result]:
    settlements = Settlement.objects.filter(
        event__tournament=tournament, since__lte=tournament.ledger_at
    )
    # Each event's results keep their order, and the events come as draws read them.
    in_order = settlements.order_by("event__due_at", "event__number", "pk")
    columns = "pk", "event__number", "since", "status", "event__condition_event"
    rows = list(in_order.values_list(*columns))
    read = _row_reader([pk for pk, *_ in rows], tournament.entry_count)
    results = [
        Result(
            number,
            microseconds(since),
            status != "taken_back",
            _StoredRow(read, place) if status == "resolved" else None,
        )
        for place, (_, number, since, status, _) in enumerate(rows)
    ]
    # A result that waits for its condition is in no trial. This keeps it out of all else too.
    is_settled = {result.event: result.settled for result in results}
    waiting = {
        number for _, number, *_, deciding in rows if deciding and not is_settled.get(deciding)
    }
    return results + [Result(number, NEVER, settled=False, row=None) for number in waiting]


def admissions_of(tournament: Tournament) -> dict[int, int]:
    """When each applicant was admitted, or NEVER, by entry number."""
    is_applicant = Q(is_waiting=True) | Q(admitted_at__isnull=False)
    applicants = tournament.entries.filter(is_applicant, number__lte=tournament.entry_count)
    return {
        number: microseconds(moment) if moment else NEVER
        for number, moment in applicants.values_list("number", "admitted_at")
    }


def load_history(tournament: Tournament) -> History:
    """As of the tournament's last write when it was loaded. No lock is needed."""
    entries = tournament.entries.filter(number__lte=tournament.entry_count).order_by("number")
    exclusions = entries.exclude(excluded_at=None).values_list("number", "excluded_at")
    events: Iterable[Any] = tournament.events.published().values_list(
        "number", "group", "is_imported", "opens_at", "closes_at", "due_at"
    )
    history = History(
        tournament.copy_of or tournament.slug,
        tournament.terms,
        joined=[microseconds(moment) for moment in entries.values_list("joined_at", flat=True)],
        admissions=admissions_of(tournament),
        exclusions={number: microseconds(moment) for number, moment in exclusions if moment},
        events=[
            Scheduled(
                number,
                group,
                microseconds(opens),
                microseconds(closes),
                microseconds(due),
                imported,
            )
            for number, group, imported, opens, closes, due in events
        ],
        results=_results_of(tournament),
    )
    if tournament.terms.is_bandit:
        explored = tournament.draws.filter(explored=True, selected__isnull=False)
        history.explorers.update(explored.values_list("number", "selected__number"))
    return history


def forecasters_of(event: Event) -> Ints:
    """As of the close."""
    if not event.is_unsealed:
        return np.empty(0, dtype=np.int64)
    return forecasters_at_close(event.summary.forecasters, event.merged_entries, event.late_entries)


def setup_of(
    history: History, tournament: Tournament, event: Event | None, version: int = VERSION
) -> Setup:
    """For an event's draw, or with None for the final one, which need not be due yet."""
    if event:
        pool = history.round_pool(event.number, forecasters_of(event))
        return history.round_setup(event.number, pool, version)
    moment = microseconds(tournament.finalised_at or tournament.ledger_at)
    pool = eligibility_of(tournament, version).pool
    return history.final_setup(moment + (not tournament.finalised_at), pool, version)
