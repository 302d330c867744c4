"""What the ledger is told about events. The caller holds the tournament's lock."""

from collections.abc import Container, Sequence
from datetime import datetime

from forecasting import limits
from forecasting.blind import check_reveal
from forecasting.errors import InvalidInput
from forecasting.questions import MultipleChoice
from forecasting.questions.choices import Addition
from forecasting.receipts import records
from forecasting.receipts.canonical import sha256
from tournament.events.edits import about, check_no_result_in
from tournament.events.models import Event
from tournament.events.plans import DETAILS
from tournament.ledger.writing import Ledger
from tournament.machinery.storage import BATCH_ROWS
from tournament.machinery.texts import check_text
from tournament.tournaments.written import count_written

_PUBLISHED = DETAILS.keys() & set(records.Published.__struct_fields__)
_ONLY_IF_CHANGED = "due_at", "unit", "group"


def add_events(ledger: Ledger, events: Sequence[Event], *, publish: bool) -> None:
    tournament = ledger.tournament
    limits.check_size(tournament.entry_count, tournament.event_count + len(events))
    count_written(ledger, coming=len(events))
    for event in events:
        tournament.event_count += 1
        event.tournament, event.number = tournament, tournament.event_count
        event.position = event.number
    if publish:
        publish_events(ledger, events)
    Event.objects.bulk_create(events, BATCH_ROWS)


def publish_events(ledger: Ledger, events: Sequence[Event]) -> None:
    """The caller saves them."""
    if not events:
        return
    opened = ledger.tournament.events.opened_groups(events, ledger.at)
    if opened and ledger.tournament.terms.has_prizes:
        raise InvalidInput(
            f"The members of “{min(opened)}” were fixed when its first event opened. To build a "
            "group, publish its drafts together, or give them an opening time in the future.",
            "group",
        )
    check_no_result_in(ledger.tournament, opened)
    openings = []
    for event in events:
        if event.opens_at is None or (event.opens_at < ledger.at and not event.is_imported):
            event.opens_at = ledger.at
        if event.reveals_at:
            with about(event, among=len(events)):
                check_reveal(event.opens_at, event.reveals_at, event.scheduled_close)
        event.is_published = True
        openings.append(event.opens_at)
        _record(ledger, event)
    tournament, first = ledger.tournament, min(openings)
    if tournament.is_bandit:
        _check_line_up(ledger, first)
    tournament.starts_at = min(tournament.starts_at or first, first)


def _record(ledger: Ledger, event: Event) -> None:
    """Imported history may have gained options. Each addition has a record of its own."""
    details, question = {name: getattr(event, name) for name in _PUBLISHED}, event.question
    added: Sequence[Addition] = ()
    if event.is_imported and isinstance(question, MultipleChoice):
        details["question"], added = question.stages[0], question.added
    ledger.append(
        records.Published(
            event=event.number,
            commitment=sha256(bytes(event.secret)),
            imported=event.is_imported,
            scheduled_close=event.scheduled_close if event.was_closed_early else None,
            **details,
        )
    )
    for each in added:
        ledger.append(records.OptionsAdded(event.number, each.options, each.catch_all, "", each.at))


def _check_line_up(ledger: Ledger, opens_at: datetime) -> None:
    tournament = ledger.tournament
    if tournament.starts_at and tournament.starts_at <= ledger.at:
        return
    fixed = "In bandit mode the line-up is fixed when the first event opens"
    if not tournament.entries.not_excluded().exists():
        raise InvalidInput(
            f"{fixed}, and nobody is on it yet. Keep the event as a draft until they have joined."
        )
    if opens_at <= ledger.at and (waiting := tournament.join_requests.waiting().count()):
        raise InvalidInput(
            f"{fixed}, and {waiting} who asked to join would be shut out. Approve or decline "
            "them first, or schedule the opening."
        )


def withdraw_event(ledger: Ledger, event: Event) -> None:
    event.is_published = False
    ledger.append(records.Withdrawn(event=event.number))


def log_edit(
    ledger: Ledger,
    event: Event,
    reason: str,
    *,
    code: records.Reason | None = None,
    changed: Container[str] = (),
) -> None:
    """`code` is the product's own reason, and `changed` names fields of the event's plan."""
    check_text(reason, "reason", 1000, required=not code)
    ledger.append(
        records.Edited(
            event=event.number,
            title=event.title,
            description=event.description,
            criteria=event.criteria,
            closes_at=event.closes_at,
            reason=reason,
            code=code,
            **{name: getattr(event, name) for name in _ONLY_IF_CHANGED if name in changed},
        )
    )
