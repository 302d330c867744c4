"""Resolving, correcting, annulling and taking back. Scores follow in the same transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, TypeAlias

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.scoring import Scores, Submissions, score
from tournament.events.models import Event, StoredResult
from tournament.events.plans import Time, check_year
from tournament.events.status import Status
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import Ledger
from tournament.machinery.storage import BATCH_ROWS, save_fields
from tournament.machinery.texts import check_text
from tournament.resolution import scoreboard
from tournament.resolution.closing import unseal_events
from tournament.resolution.crowds import Crowds
from tournament.resolution.models import Settlement
from tournament.tournaments.changes import ChangedMeanwhile
from tournament.tournaments.models import Tournament

Action: TypeAlias = Literal["resolve", "annul", "take_back"]


@dataclass(frozen=True)
class Decision:
    action: Action
    outcome: str = ""
    known_at: Time | None = None
    """When the outcome became known. None keeps the time given before, or else means now."""
    reason: str = ""
    code: records.Reason | None = None
    """The product's own reason, where no person decided."""
    replaces: StoredResult | None = None
    """What the person was looking at. If the event has another result by now, it is refused."""
    is_from_file: bool = False


@dataclass(frozen=True)
class Result:
    """What a decision comes to."""

    event: Event
    status: records.Status
    outcome: str | None
    known_at: datetime | None
    scores: Scores | None
    since: datetime
    code: records.Reason | None = None


def result_of(event: Event, decision: Decision, submissions: Submissions, now: datetime) -> Result:
    outcome = known_at = scores = None
    status: records.Status = "annulled" if decision.action == "annul" else "taken_back"
    if decision.action == "resolve":
        outcome = event.question.outcome(decision.outcome)
        known_at = decision.known_at or event.known_at or now
        window = event.window(known_at)
        scores = score(event.question, submissions, outcome, event.tournament.terms.scoring, window)
        status = "resolved" if scores else "void"
    return Result(
        event=event,
        status=status,
        outcome=outcome,
        known_at=known_at,
        scores=scores,
        since=now,
        code=decision.code,
    )


def needs_reason(event: Event, decision: Decision) -> bool:
    """All but an event's first outcome. With money at stake, so does one that was known early."""
    if decision.code:
        return False
    if decision.action != "resolve" or event.resolution:
        return True
    is_early = decision.known_at is not None and decision.known_at < event.closes_at
    return is_early and event.tournament.terms.has_prizes


def check_decision(
    event: Event, decision: Decision, now: datetime, *, as_history: bool = False
) -> bool:
    """Whether the decision changes anything. A repeated one, such as a double click, does not."""
    check_ready(event, decision.action, now)
    if _changes_nothing(event, decision):
        return False
    if decision.replaces not in (None, event.stored_result):
        raise ChangedMeanwhile
    if decision.known_at:
        check_year(decision.known_at, "known_at")
        if decision.known_at > now:
            raise InvalidInput("The outcome cannot become known in the future.", "known_at")
    if needs_reason(event, decision) and not (as_history or decision.reason.strip()):
        is_first = decision.action == "resolve" and not event.resolution
        why = "An outcome that was known before the close can change who is paid. " * is_first
        raise InvalidInput(f"{why}Give a reason. It goes into the public ledger.", "reason")
    check_text(decision.reason, "reason", 1000)
    return True


def check_ready(event: Event, action: Action, now: datetime) -> None:
    status = event.status_at(now)
    if not status.has_opened and not (action == "annul" and event.is_fixed_at(now)):
        raise InvalidInput("This event has not opened. Edit or withdraw it instead.")
    if action == "take_back" and not event.settlements.exists():
        raise InvalidInput("This event has no result to take back.")
    if event.asked_again_as and action != "annul":
        raise InvalidInput(
            f"This event was asked again as event {event.asked_again_as}, so it stays annulled."
        )
    if status is Status.OPEN and action != "annul":
        raise InvalidInput("This event is still open. Close it first.")
    if event.tournament.terms.is_bandit and not event.is_drawn:
        raise InvalidInput("This event's draw has not been held yet. Try again in a moment.")
    if action != "annul" and has_failed_condition(event):
        raise InvalidInput(
            f"This event's condition was not met, so it is annulled. If that is wrong, correct "
            f"event {event.condition_event}."
        )


def has_failed_condition(event: Event) -> bool:
    this = Event.objects.filter(pk=event.pk)
    return event.condition is not None and this.with_failed_condition().exists()


def _changes_nothing(event: Event, decision: Decision) -> bool:
    if decision.action == "resolve":
        is_same = event.question.outcome(decision.outcome) == event.outcome
        return is_same and decision.known_at in (None, event.known_at)
    return event.resolution == ("annulled" if decision.action == "annul" else "")


def settle_events(
    ledger: Ledger,
    decisions: Sequence[tuple[Event, Decision]],
    *,
    as_history: bool = False,
    submissions: Mapping[int, Submissions] | None = None,
) -> list[Result]:
    """The caller holds the events' locks, and has closed them.

    Imported history counts from each event's due date, as if it had been resolved on time.
    `submissions`, by the event's id, spares reading the forecasts under the lock.
    """
    decisions = [
        pair for pair in decisions if check_decision(*pair, ledger.at, as_history=as_history)
    ]
    events = [event for event, _ in decisions]
    if not events:
        return []
    if sealed := [event for event in events if not event.is_unsealed]:
        unseal_events(ledger, sealed)
    # An import may have added forecasts since these were read, or a merge moved some.
    given = {
        event.pk: read
        for event in events
        if (read := (submissions or {}).get(event.pk)) and not event.merged_entries.size
        if not event.late_entries.size or np.isin(event.late_entries, read.entries).all()
    }
    given |= submissions_of([event for event in events if event.pk not in given])
    results = []
    for event, decision in decisions:
        result = result_of(event, decision, given[event.pk], ledger.at)
        is_files_first = decision.is_from_file and not event.resolution
        event.yields_to_files = is_files_first or bool(decision.code)
        since = min(ledger.at, event.due_at) if as_history else ledger.at
        results.append(replace(result, since=since))
        ledger.append(
            records.Settled(
                event=event.number,
                status=result.status,
                outcome=result.outcome,
                known_at=result.known_at,
                reason=decision.reason,
                code=decision.code,
                losses=records.Settled.listed(result.scores),
                imported=as_history,
            )
        )
    store_results(ledger.tournament, results, given)
    if consequences := _consequences(ledger, events):
        settle_events(ledger, consequences, as_history=as_history)
    return results


def _consequences(ledger: Ledger, events: Sequence[Event]) -> list[tuple[Event, Decision]]:
    """For the events that are conditional on these.

    `annul_failed_conditionals` first closes one that still takes forecasts, with no lock held.
    """
    deciding = [event.number for event in events if event.group]
    if not deciding:
        return []
    conditionals = ledger.tournament.events.published().filter(condition_event__in=deciding)
    failed = set(conditionals.with_failed_condition().values_list("pk", flat=True))
    decisions = []
    for event in conditionals.select_for_update(no_key=True).order_by("pk"):
        is_ready = event.is_unsealed or event.status_at(ledger.at) is Status.SCHEDULED
        if event.pk in failed and is_ready:
            decisions.append((event, Decision("annul", code="condition")))
        elif event.pk not in failed and event.annulled_by_condition:
            decisions.append((event, Decision("take_back", code="condition_corrected")))
    return decisions


def store_results(
    tournament: Tournament,
    results: Sequence[Result],
    submissions: Mapping[int, Submissions] | None = None,
) -> None:
    """At most one result for each event. With `submissions`, medians lose what came too late."""
    events = {result.event.pk: result.event for result in results}
    superseded = Settlement.objects.filter(event__in=list(events), is_current=True)
    settlements, crowds = [], Crowds(tournament)
    with scoreboard.changing(tournament) as totals:
        for event_id, losses in superseded.values_list("event", "losses"):
            if losses.size:
                totals.add(events[event_id], losses, -1)
        for result in results:
            event, row = result.event, result.scores.row() if result.scores else None
            if row is not None:
                totals.add(event, row, +1)
            times = filter(None, (event.known_at, result.known_at))
            cuts_the_median = any(known_at < event.closes_at for known_at in times)
            event.resolution = "" if result.status == "taken_back" else result.status
            event.outcome, event.known_at = result.outcome or "", result.known_at
            event.annulled_by_condition = result.code == "condition"
            if submissions and cuts_the_median:
                crowds.set(event, submissions[event.pk])
            losses = () if row is None else row
            settlements.append(
                Settlement(event=event, since=result.since, status=result.status, losses=losses)
            )
    superseded.update(is_current=False)
    Settlement.objects.bulk_create(settlements, BATCH_ROWS)
    columns = (
        "resolution",
        "outcome",
        "known_at",
        "annulled_by_condition",
        "yields_to_files",
        "crowd",
        "forecaster_count",
    )
    save_fields(list(events.values()), *columns)
