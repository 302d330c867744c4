"""Resolving, correcting, annulling and taking back. Scores follow in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.scoring import Scores, Submissions, Window, score
from forecasting.units import microseconds
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import Ledger, writing
from tournament.resolution import scoreboard
from tournament.resolution.closing import close_early, count_events
from tournament.resolution.models import Settlement
from tournament.storage import BATCH_ROWS, save_fields
from tournament.texts import check_text
from tournament.tournaments.models import Tournament

_DONE = {"resolve": "Resolved", "annul": "Annulled", "take_back": "Took back the result of"}


@dataclass(frozen=True)
class Verdict:
    action: Literal["resolve", "annul", "take_back"]
    outcome: str = ""
    known_at: datetime | None = None
    """When the outcome became known. None keeps the time given before, or else means now."""
    reason: str = ""


@dataclass(frozen=True)
class Ruling:
    """What a verdict comes to."""

    event: Event
    status: records.Status
    outcome: str | None
    known_at: datetime | None
    scores: Scores | None
    since: datetime


def _rule(event: Event, verdict: Verdict, submissions: Submissions, now: datetime) -> Ruling:
    if verdict.action != "resolve":
        status: records.Status = "annulled" if verdict.action == "annul" else "taken_back"
        return Ruling(event, status, None, None, None, now)
    known_at = verdict.known_at or event.known_at or now
    if known_at > now:
        raise InvalidInput("The outcome cannot become known in the future.", "known_at")
    assert event.opens_at
    window = Window(
        *map(microseconds, (event.opens_at, event.scheduled_close, event.closes_at, known_at))
    )
    scores = score(
        event.question, submissions, verdict.outcome, event.tournament.terms.scoring, window
    )
    return Ruling(event, "resolved" if scores else "void", verdict.outcome, known_at, scores, now)


def _check_ready(event: Event, verdict: Verdict, now: datetime) -> None:
    status = event.status_at(now)
    if not status.has_opened:
        raise InvalidInput("This event has not opened. Edit or withdraw it instead.")
    if status is Status.OPEN and verdict.action != "annul":
        raise InvalidInput("This event is still open. Close it first.")
    if event.tournament.terms.is_bandit and not event.is_drawn:
        raise InvalidInput("This event's draw has not been held yet. Try again in a moment.")


def _changes_nothing(event: Event, verdict: Verdict) -> bool:
    if verdict.action == "resolve":
        same_time = verdict.known_at in (None, event.known_at)
        return bool(event.outcome) and verdict.outcome == event.outcome and same_time
    return event.resolution == ("annulled" if verdict.action == "annul" else "")


def _check_reason(event: Event, verdict: Verdict) -> None:
    is_first_resolution = verdict.action == "resolve" and not event.resolution
    if not is_first_resolution and not verdict.reason.strip():
        raise InvalidInput("Give a reason. It goes into the public ledger.", "reason")
    check_text(verdict.reason, "reason", 1000)


def check_verdict(event: Event, verdict: Verdict, now: datetime) -> bool:
    """Whether the verdict changes anything. A repeated one, such as a double click, does not."""
    _check_ready(event, verdict, now)
    if _changes_nothing(event, verdict):
        return False
    _check_reason(event, verdict)
    return True


def preview(event: Event, verdict: Verdict) -> Ruling:
    """What `settle` would do. It shows no scores of an event whose forecasts are still sealed."""
    now = timezone.now()
    check_verdict(event, verdict, now)
    if verdict.action == "resolve" and not event.is_counted:
        with writing(event.tournament, event) as ledger:
            _ensure_counted(ledger, event, verdict)
    return _rule(
        event, verdict, submissions_of([event])[event.pk], max(now, event.tournament.ledger_at)
    )


def _ensure_counted(ledger: Ledger, event: Event, verdict: Verdict) -> None:
    _check_ready(event, verdict, ledger.at)
    if event.status_at(ledger.at) is Status.OPEN:
        close_early(ledger, event, verdict.reason)
    elif not event.is_counted:
        count_events(ledger, [event])


def settle(event: Event, verdict: Verdict) -> Ruling:
    with writing(
        event.tournament, event, action=f"{_DONE[verdict.action]} event {event.number}"
    ) as ledger:
        rulings = settle_events(ledger, [(event, verdict)])
    return rulings[0] if rulings else preview(event, verdict)


def settle_events(
    ledger: Ledger, verdicts: Sequence[tuple[Event, Verdict]], *, as_history: bool = False
) -> list[Ruling]:
    """Imported history counts from each event's due date, as if it had been resolved on time."""
    verdicts = [
        (event, verdict) for event, verdict in verdicts if check_verdict(event, verdict, ledger.at)
    ]
    for event, verdict in verdicts:
        _ensure_counted(ledger, event, verdict)
    submissions = submissions_of([event for event, verdict in verdicts])
    rulings = []
    for event, verdict in verdicts:
        ruling = _rule(event, verdict, submissions[event.pk], ledger.at)
        rulings.append(
            replace(ruling, since=min(ledger.at, event.due_at)) if as_history else ruling
        )
        losses = records.Settled.listed(ruling.scores)
        ledger.append(
            records.Settled(
                event.number,
                ruling.status,
                ruling.outcome,
                ruling.known_at,
                verdict.reason,
                losses,
                as_history,
            )
        )
    store_rulings(ledger.tournament, rulings)
    return rulings


def store_rulings(tournament: Tournament, rulings: Sequence[Ruling]) -> None:
    """At most one ruling for each event."""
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
            event.resolution = "" if ruling.status == "taken_back" else ruling.status
            event.outcome, event.known_at = ruling.outcome or "", ruling.known_at
            losses = () if row is None else row
            settlements.append(
                Settlement(event=event, since=ruling.since, status=ruling.status, losses=losses)
            )
    superseded.update(is_current=False)
    Settlement.objects.bulk_create(settlements, BATCH_ROWS)
    save_fields(list(events.values()), "resolution", "outcome", "known_at")
    tournament.results_version += bool(rulings)
