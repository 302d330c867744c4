"""The close: an event's forecasts are counted into the ledger, and unsealed."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Max

from forecasting.crowd import crowd_history, median_forecast, spread
from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.scoring import Submissions
from forecasting.units import CERTAIN, moment_of
from tournament.events.batches import batches
from tournament.events.models import Event
from tournament.events.planning import log_edit
from tournament.events.status import Status
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import TICK, Ledger, writing
from tournament.resolution import scoreboard
from tournament.resolution.models import CloseSummary
from tournament.storage import BATCH_ROWS, save_fields
from tournament.tournaments.models import Tournament


def count_due_events(ledger: Ledger) -> None:
    tournament = ledger.tournament
    due = tournament.events.due_for_count(ledger.at)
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
            event.crowd = np.rint(median_forecast(question, latest.values) * CERTAIN).astype(
                np.int64
            )
        counts.append(
            CloseSummary(
                event=event,
                forecasters=latest.entries,
                forecasts=len(submissions.times),
                history_times=times,
                history=np.rint(history * CERTAIN),
                spread=spread(question, latest.values),
            )
        )
    CloseSummary.objects.bulk_create(counts, BATCH_ROWS)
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
    with writing(event.tournament, event, action=f"Closed event {event.number}") as ledger:
        status = event.status_at(ledger.at)
        if not status.has_opened:
            raise InvalidInput("This event has not opened yet.")
        if status is Status.OPEN:
            close_early(ledger, event, reason)
