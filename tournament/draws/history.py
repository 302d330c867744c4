"""Loads a tournament's history from the database, as the verifier does from an export."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from forecasting.history import History
from forecasting.lotteries import Result, Scheduled
from forecasting.receipts.receipt import Inputs
from forecasting.units import Ints, microseconds
from tournament.arrays import as_bytes, unpack
from tournament.events.models import Event
from tournament.resolution.models import CloseSummary, Settlement
from tournament.storage import fetch_blobs
from tournament.tournaments.models import Tournament


def load_history(tournament: Tournament) -> History:
    """As of the tournament's last write when it was loaded. No lock is needed."""
    entries = tournament.entries.filter(number__lte=tournament.entry_count).order_by("number")
    joined = [microseconds(moment) for moment in entries.values_list("joined_at", flat=True)]
    exclusions = entries.filter(excluded_at__isnull=False).values_list("number", "excluded_at")
    published = tournament.events.published()
    events: Iterable[Any] = published.values_list(
        "number", "group", "opens_at", "closes_at", "due_at"
    )
    settlements = Settlement.objects.filter(
        event__tournament=tournament, since__lte=tournament.ledger_at
    )
    results = settlements.order_by("pk").values_list(
        "event__number", "since", "status", as_bytes("losses")
    )
    history = History(
        tournament.copy_of or tournament.slug,
        tournament.terms,
        np.array(joined, dtype=np.int64),
        {number: microseconds(moment) for number, moment in exclusions if moment},
        [Scheduled(number, group, *map(microseconds, times)) for number, group, *times in events],
        (
            Result(
                number, microseconds(since), status != "taken_back", unpack(row) if row else None
            )
            for number, since, status, row in fetch_blobs(results)
        ),
    )
    if tournament.terms.is_bandit:
        explored = tournament.draws.filter(explored=True, selected__isnull=False)
        history.explorers.update(explored.values_list("number", "selected__number"))
    return history


def forecasters_of(event: Event) -> Ints:
    return event.summary.forecasters if event.is_counted else np.empty(0, dtype=np.int64)


def inputs_of(history: History, tournament: Tournament, event: Event | None) -> tuple[Inputs, Ints]:
    """For an event's draw, or with None for the final one."""
    if event:
        return history.round_draw(event.number, forecasters_of(event))
    assert tournament.finalised_at
    counts = CloseSummary.objects.filter(event__tournament=tournament).values_list(
        "forecasters", flat=True
    )
    return history.final_draw(microseconds(tournament.finalised_at), counts)
