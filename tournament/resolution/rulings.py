"""Resolving, correcting, annulling and taking back. Scores follow in the same transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, TypeAlias

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.scoring import Scores, Submissions, Window, score
from forecasting.units import microseconds
from tournament.events.models import Event
from tournament.events.plans import Time, check_year
from tournament.events.status import Status
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import Ledger
from tournament.resolution import scoreboard
from tournament.resolution.closing import count_events
from tournament.resolution.crowds import set_crowd
from tournament.resolution.models import Settlement
from tournament.storage import BATCH_ROWS, save_fields
from tournament.texts import check_text
from tournament.tournaments.models import Tournament

Action: TypeAlias = Literal["resolve", "annul", "take_back"]


@dataclass(frozen=True)
class Verdict:
    action: Action
    outcome: str = ""
    known_at: Time | None = None
    """When the outcome became known. None keeps the time given before, or else means now."""
    reason: str = ""
    code: records.Reason | None = None
    """The product's own reason, where no person decided."""


@dataclass(frozen=True)
class Ruling:
    """What a verdict comes to."""

    event: Event
    status: records.Status
    outcome: str | None
    known_at: datetime | None
    scores: Scores | None
    since: datetime
    code: records.Reason | None = None


def rule(event: Event, verdict: Verdict, submissions: Submissions, now: datetime) -> Ruling:
    outcome = known_at = scores = None
    status: records.Status = "annulled" if verdict.action == "annul" else "taken_back"
    if verdict.action == "resolve":
        assert event.opens_at
        outcome = event.question.outcome(verdict.outcome)
        known_at = verdict.known_at or event.known_at or now
        window = Window(
            opens=microseconds(event.opens_at),
            scheduled_close=microseconds(event.scheduled_close),
            closed=microseconds(event.closes_at),
            known=microseconds(known_at),
        )
        scores = score(event.question, submissions, outcome, event.tournament.terms.scoring, window)
        status = "resolved" if scores else "void"
    return Ruling(
        event=event,
        status=status,
        outcome=outcome,
        known_at=known_at,
        scores=scores,
        since=now,
        code=verdict.code,
    )


def check_verdict(event: Event, verdict: Verdict, now: datetime) -> bool:
    """Whether the verdict changes anything. A repeated one, such as a double click, does not."""
    check_ready(event, verdict.action, now)
    if _changes_nothing(event, verdict):
        return False
    if verdict.known_at:
        check_year(verdict.known_at, "known_at")
        if verdict.known_at > now:
            raise InvalidInput("The outcome cannot become known in the future.", "known_at")
    is_first_resolution = verdict.action == "resolve" and not event.resolution
    if not (is_first_resolution or verdict.code or verdict.reason.strip()):
        raise InvalidInput("Give a reason. It goes into the public ledger.", "reason")
    check_text(verdict.reason, "reason", 1000)
    return True


def check_ready(event: Event, action: Action, now: datetime) -> None:
    status = event.status_at(now)
    if not status.has_opened and not (action == "annul" and event.is_fixed_at(now)):
        raise InvalidInput("This event has not opened. Edit or withdraw it instead.")
    if action == "take_back" and not event.settlements.exists():
        raise InvalidInput("This event has no result to take back.")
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


def _changes_nothing(event: Event, verdict: Verdict) -> bool:
    if verdict.action == "resolve":
        is_same = event.question.outcome(verdict.outcome) == event.outcome
        return is_same and verdict.known_at in (None, event.known_at)
    return event.resolution == ("annulled" if verdict.action == "annul" else "")


def settle_events(
    ledger: Ledger,
    verdicts: Sequence[tuple[Event, Verdict]],
    *,
    as_history: bool = False,
    submissions: Mapping[int, Submissions] | None = None,
) -> list[Ruling]:
    """The caller holds the events' locks, and has closed them.

    Imported history counts from each event's due date, as if it had been resolved on time.
    `submissions`, by the event's id, spares reading the forecasts under the lock.
    """
    verdicts = [pair for pair in verdicts if check_verdict(*pair, ledger.at)]
    events = [event for event, _ in verdicts]
    if not events:
        return []
    if uncounted := [event for event in events if not event.is_counted]:
        count_events(ledger, uncounted)
    given = dict(submissions or {})
    given |= submissions_of([event for event in events if event.pk not in given])
    rulings = []
    for event, verdict in verdicts:
        ruling = rule(event, verdict, given[event.pk], ledger.at)
        since = min(ledger.at, event.due_at) if as_history else ledger.at
        rulings.append(replace(ruling, since=since))
        ledger.append(
            records.Settled(
                event=event.number,
                status=ruling.status,
                outcome=ruling.outcome,
                known_at=ruling.known_at,
                reason=verdict.reason,
                code=verdict.code,
                losses=records.Settled.listed(ruling.scores),
                imported=as_history,
            )
        )
    store_rulings(ledger.tournament, rulings, given)
    if consequences := _consequences(ledger, events):
        settle_events(ledger, consequences, as_history=as_history)
    return rulings


def _consequences(ledger: Ledger, events: Sequence[Event]) -> list[tuple[Event, Verdict]]:
    """For the events that are conditional on these.

    One that still takes forecasts must first be closed, with no lock held: `annul_moot_events`.
    """
    deciding = [event.number for event in events if event.group]
    if not deciding:
        return []
    conditionals = ledger.tournament.events.published().filter(condition_event__in=deciding)
    failed = set(conditionals.with_failed_condition().values_list("pk", flat=True))
    verdicts = []
    for event in conditionals.select_for_update(no_key=True).order_by("pk"):
        is_ready = event.is_counted or event.status_at(ledger.at) is Status.SCHEDULED
        if event.pk in failed and is_ready:
            verdicts.append((event, Verdict("annul", code="condition")))
        elif event.pk not in failed and event.is_moot:
            verdicts.append((event, Verdict("take_back", code="condition_corrected")))
    return verdicts


def store_rulings(
    tournament: Tournament,
    rulings: Sequence[Ruling],
    submissions: Mapping[int, Submissions] | None = None,
) -> None:
    """At most one ruling for each event. With `submissions`, crowds lose what came too late."""
    events = {ruling.event.pk: ruling.event for ruling in rulings}
    superseded = Settlement.objects.filter(event__in=list(events), is_current=True)
    settlements = []
    with scoreboard.changing(tournament) as totals:
        for event_id, losses in superseded.values_list("event", "losses"):
            if losses.size:
                totals.add(events[event_id], losses, -1)
        for ruling in rulings:
            event, row = ruling.event, ruling.scores.row() if ruling.scores else None
            if row is not None:
                totals.add(event, row, +1)
            times = filter(None, (event.known_at, ruling.known_at))
            cuts_the_crowd = any(known_at < event.closes_at for known_at in times)
            event.resolution = "" if ruling.status == "taken_back" else ruling.status
            event.outcome, event.known_at = ruling.outcome or "", ruling.known_at
            event.is_moot = ruling.code == "condition"
            if submissions and cuts_the_crowd:
                set_crowd(event, submissions[event.pk])
            losses = () if row is None else row
            settlements.append(
                Settlement(event=event, since=ruling.since, status=ruling.status, losses=losses)
            )
    superseded.update(is_current=False)
    Settlement.objects.bulk_create(settlements, BATCH_ROWS)
    result = ("resolution", "outcome", "known_at", "is_moot", "crowd", "forecaster_count")
    save_fields(list(events.values()), *result)
