"""The close: an event's forecasts are counted into the ledger, and unsealed."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from django.db.models import Max

from forecasting.crowd import crowd_history, median_forecast, spread
from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.scoring import Submissions
from forecasting.units import CERTAIN, moment_of
from tournament.events import scoreboard
from tournament.events.forecasts import submissions_of
from tournament.events.ledger import TICK, Ledger, writing
from tournament.events.models import Count, Event, Tournament
from tournament.events.planning import log_edit
from tournament.storage import BATCH_ROWS, pack, save_fields

Item = TypeVar("Item")
_BATCH_FORECASTS = 200_000


def batches(tournament: Tournament, events: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Few enough events at a time that their forecasts fit in a little memory."""
    size = max(1, min(200, _BATCH_FORECASTS // max(1, tournament.entry_count)))
    return (events[start : start + size] for start in range(0, len(events), size))


def count_due_events(ledger: Ledger) -> None:
    tournament = ledger.tournament
    due = tournament.events.filter(is_published=True, is_counted=False, closes_at__lte=ledger.at)
    locked = list(due.select_for_update(no_key=True).order_by("pk"))
    for events in batches(tournament, locked):
        count_events(ledger, events)


def count_events(ledger: Ledger, events: Sequence[Event]) -> None:
    """The caller holds each event's lock."""
    submissions = submissions_of(events)
    for event in events:
        counted = submissions[event.pk].counted(ledger.tournament.terms.scoring)
        ledger.append(records.Closed.of(event.number, counted))
    store_counts(ledger.tournament, [(event, submissions[event.pk]) for event in events])


def store_counts(tournament: Tournament, counted: Sequence[tuple[Event, Submissions]]) -> None:
    counts = []
    for event, submissions in counted:
        question, latest = event.question, submissions.latest()
        times, history = crowd_history(question, submissions)
        event.is_counted, event.forecaster_count = True, len(latest.entries)
        if event.forecaster_count:
            event.crowd = pack(np.rint(median_forecast(question, latest.values) * CERTAIN))
        counts.append(
            Count(
                event=event,
                forecasters=pack(latest.entries),
                forecasts=len(submissions.times),
                history_times=pack(times),
                history=pack(np.rint(history * CERTAIN)),
                spread=pack(spread(question, latest.values)),
            )
        )
    Count.objects.bulk_create(counts, BATCH_ROWS)
    save_fields([event for event, _ in counted], "is_counted", "forecaster_count", "crowd")
    with scoreboard.changing(tournament) as totals:
        for _, submissions in counted:
            totals.answered[submissions.forecasters] += 1


def close_early(ledger: Ledger, event: Event, reason: str) -> None:
    assert event.opens_at
    # Every acknowledged forecast must lie before the close, even by another machine's clock.
    last = event.forecasts.aggregate(last=Max("at"))["last"]
    ledger.not_before(max(event.opens_at, moment_of(last or 0)) + TICK)
    if ledger.at < event.closes_at:
        event.closes_at = ledger.at
        event.save(update_fields=["closes_at"])
        log_edit(ledger, event, reason)
    count_events(ledger, [event])


def close_now(event: Event, reason: str) -> None:
    """Closing an event that is already closed changes nothing."""
    with writing(event.tournament, event) as ledger:
        status = event.status_at(ledger.at)
        if status in ("draft", "scheduled"):
            raise InvalidInput("This event has not opened yet.")
        if status == "open":
            close_early(ledger, event, reason)
