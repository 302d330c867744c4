"""The close: an event's forecasts are written into the ledger, and unsealed.

That waits for saves that reached the server before the close: see `machinery/arrivals.py`.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from django.db.models import Max, QuerySet
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.scoring import Submissions
from forecasting.units import moment_of
from tournament.events.batches import batches
from tournament.events.models import Event
from tournament.events.planning import listed
from tournament.events.publishing import log_edit
from tournament.events.status import Status
from tournament.forecasts.reading import imported_entries, submissions_of
from tournament.ledger.writing import TICK, Ledger, writing
from tournament.machinery.arrivals import settled_until
from tournament.machinery.errors import TryLater
from tournament.machinery.storage import BATCH_ROWS, save_fields
from tournament.resolution import scoreboard
from tournament.resolution.crowds import Crowds
from tournament.resolution.models import CloseSummary
from tournament.tournaments.models import Tournament

_POLLS, _POLL_SECONDS = 60, 0.05


def events_to_unseal() -> QuerySet[Event]:
    """Of every tournament: closed, with no save still on its way."""
    return Event.objects.due_to_unseal(settled_until(timezone.now()))


def unseal_due_events(ledger: Ledger) -> None:
    tournament = ledger.tournament
    due = tournament.events.due_to_unseal(settled_until(ledger.at))
    locked = list(due.select_for_update(no_key=True).order_by("pk"))
    for events in batches(tournament, locked):
        _unseal(ledger, events)


def unseal_events(
    ledger: Ledger, events: Sequence[Event], submissions: Mapping[int, Submissions] | None = None
) -> None:
    """The caller holds each event's lock, and called `await_unsealing` before taking any.

    One that has the events' forecasts at hand gives them, by event id, to save reading them.
    """
    if _awaits_saves(events, ledger.at):
        raise TryLater(
            "Forecasts that were sent before the close are still being saved. "
            "Try again in a few seconds.",
            5,
        )
    _unseal(ledger, events, submissions)


def await_unsealing(tournament: Tournament, events: Iterable[Event]) -> None:
    """Gives the saves for those that have closed a few seconds, and unseals them if that is enough.

    The caller holds no lock, since the saves need them.
    """
    now = max(timezone.now(), tournament.ledger_at)
    closed = [it for it in events if not it.is_unsealed and it.status_at(now) is Status.CLOSED]
    if not closed:
        return
    for _ in range(_POLLS):
        if not _awaits_saves(closed, now):
            with writing(tournament, *closed, after_final=True) as ledger:
                for batch in batches(tournament, [it for it in closed if not it.is_unsealed]):
                    _unseal(ledger, batch)
            return
        time.sleep(_POLL_SECONDS)


def _awaits_saves(events: Sequence[Event], moment: datetime) -> bool:
    closes = [
        event.closes_at
        for event in events
        if not event.is_imported and event.status_at(moment).has_opened
    ]
    return bool(closes) and max(closes) > settled_until(moment)


def _unseal(
    ledger: Ledger, events: Sequence[Event], submissions: Mapping[int, Submissions] | None = None
) -> None:
    submissions = submissions or submissions_of(events)
    imported = imported_entries([event for event in events if not event.is_imported])
    for event in events:
        counted = submissions[event.pk].counted(ledger.tournament.terms.scoring)
        ledger.append(records.Closed.of(event.number, counted, event.question, imported[event.pk]))
    store_unsealed(
        ledger.tournament, [(event, submissions[event.pk]) for event in events], imported
    )


def store_unsealed(
    tournament: Tournament,
    closed: Sequence[tuple[Event, Submissions]],
    imported: Mapping[int, list[int]],
) -> None:
    summaries, crowds = [], Crowds(tournament)
    for event, submissions in closed:
        event.is_unsealed = True
        crowds.set(event, submissions)
        summaries.append(
            CloseSummary(
                event_id=event.pk,
                forecasters=event.forecasters_in(submissions),
                forecasts=len(submissions.times),
            )
        )
    CloseSummary.objects.bulk_create(summaries, BATCH_ROWS)
    save_fields([event for event, _ in closed], "is_unsealed", "forecaster_count", "crowd")
    with scoreboard.changing(tournament) as totals:
        for summary in summaries:
            totals.answered[summary.forecasters] += 1
        for entries in imported.values():
            totals.imported[entries] += 1


def _move_close_to_now(
    ledger: Ledger, event: Event, reason: str, code: records.Reason | None
) -> None:
    assert event.opens_at
    # Every acknowledged forecast must lie before the close, even by another machine's clock.
    last = event.forecasts.aggregate(last=Max("at"))["last"]
    ledger.not_before(max(event.opens_at, moment_of(last or 0)) + TICK)
    if ledger.at < event.closes_at:
        event.closes_at = ledger.at
        event.save(update_fields=["closes_at"])
        log_edit(ledger, event, reason, code=code)


def stop_forecasts(
    tournament: Tournament, events: Sequence[Event], reason: str, code: records.Reason | None = None
) -> None:
    """The part of a close that waits for nothing, so the caller may hold a lock."""
    with writing(tournament, *events, action=f"Closed {listed(events)}") as ledger:
        for event in events:
            status = event.status_at(ledger.at)
            if not status.has_opened:
                raise InvalidInput(f"Event {event.number} has not opened yet.")
            if status is Status.OPEN:
                _move_close_to_now(ledger, event, reason, code)


def close_events(
    tournament: Tournament, events: Sequence[Event], reason: str, code: records.Reason | None = None
) -> None:
    """Closing an event that is already closed changes nothing."""
    stop_forecasts(tournament, events, reason, code)
    await_unsealing(tournament, events)


def close_now(event: Event, reason: str, code: records.Reason | None = None) -> None:
    close_events(event.tournament, [event], reason, code)
