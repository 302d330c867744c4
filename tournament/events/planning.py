"""Writing, publishing and editing events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Min

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.text import fold
from forecasting.questions import Question
from forecasting.receipts import records
from forecasting.receipts.canonical import canonical, sha256
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.ledger.writing import Ledger, writing
from tournament.storage import BATCH_ROWS
from tournament.texts import check_text
from tournament.tournaments.models import Tournament

_FROZEN = {
    "question": "type, options and range",
    "unit": "unit",
    "group": "group",
    "opens_at": "opening time",
    "due_at": "due date",
}


@dataclass(frozen=True)
class Plan:
    title: str
    question: Question
    closes_at: datetime
    due_at: datetime
    opens_at: datetime | None = None
    """None opens it when it is published."""
    description: str = ""
    criteria: str = ""
    unit: str = ""
    group: str = ""
    tags: Sequence[str] = ()


def plan_of(event: Event) -> Plan:
    return Plan(
        event.title,
        event.question,
        event.closes_at,
        event.due_at,
        event.opens_at,
        event.description,
        event.criteria,
        event.unit,
        event.group,
        event.tags,
    )


def check_plan(plan: Plan, tournament: Tournament, now: datetime | None) -> None:
    """`now` is None for times that may lie in the past: history, and a close already fixed."""
    check_text(plan.title, "title", limits.TITLE_CHARACTERS, required=True)
    check_text(plan.description, "description")
    check_text(plan.criteria, "criteria")
    check_text(plan.unit, "unit", 40)
    check_text(plan.group, "group", 100)
    check_text(" ".join(plan.tags), "tags", 500)
    for option in getattr(plan.question, "options", ()):
        check_text(option, "options", 200)
    tournament.terms.check_group(plan.group)
    if now and plan.closes_at <= now:
        raise InvalidInput("The close is in the past.", "closes_at")
    if plan.opens_at and plan.closes_at <= plan.opens_at:
        raise InvalidInput("The close must come after the opening.", "closes_at")
    if plan.due_at < plan.closes_at:
        raise InvalidInput("The due date cannot come before the close.", "due_at")


def fill(event: Event, plan: Plan) -> Event:
    tags = dict.fromkeys(filter(None, (fold(tag.replace("|", " ")) for tag in plan.tags)))
    event.title, event.description, event.criteria = plan.title, plan.description, plan.criteria
    event.kind, event.question_json = plan.question.kind, canonical(plan.question).decode()
    event.unit, event.group = plan.unit, plan.group
    event.opens_at, event.closes_at, event.due_at = plan.opens_at, plan.closes_at, plan.due_at
    event.tag_text = "|".join(["", *tags, ""]) if tags else ""
    event.search_text = fold(" ".join([plan.title, *tags]))
    if not event.is_published:
        event.scheduled_close = plan.closes_at
    return event


def add_events(ledger: Ledger, events: Sequence[Event], *, publish: bool) -> None:
    tournament = ledger.tournament
    limits.check_size(tournament.entry_count, tournament.event_count + len(events))
    for event in events:
        tournament.event_count += 1
        event.tournament, event.number = tournament, tournament.event_count
        event.position = event.number
    if publish:
        _publish(ledger, events)
    Event.objects.bulk_create(events, BATCH_ROWS)


def create_event(tournament: Tournament, plan: Plan, *, publish: bool = True) -> Event:
    with writing(tournament, action="Added an event") as ledger:
        check_plan(plan, tournament, ledger.at)
        event = fill(Event(), plan)
        add_events(ledger, [event], publish=publish)
    return event


def _check_group_unopened(ledger: Ledger, groups: set[str]) -> None:
    members = ledger.tournament.events.filter(is_published=True, group__in=groups - {""})
    if opened := members.filter(opens_at__lt=ledger.at).first():
        raise InvalidInput(
            f"The members of “{opened.group}” were fixed when its first event opened. "
            "To build a group, give its events an opening time in the future.",
            "group",
        )


def _publish(ledger: Ledger, events: Sequence[Event]) -> None:
    tournament = ledger.tournament
    _check_group_unopened(ledger, {event.group for event in events})
    for event in events:
        if event.opens_at is None or (event.opens_at < ledger.at and not event.is_imported):
            event.opens_at = ledger.at
        if tournament.terms.is_bandit and event.opens_at <= ledger.at:
            _check_roster(ledger)
        event.is_published = True
        tournament.starts_at = min(tournament.starts_at or event.opens_at, event.opens_at)
        ledger.append(
            records.Published(
                event.number,
                event.title,
                event.description,
                event.criteria,
                event.unit,
                event.question,
                event.group,
                event.opens_at,
                event.closes_at,
                event.due_at,
                commitment=sha256(bytes(event.secret)),
                imported=event.is_imported,
            )
        )


def _check_roster(ledger: Ledger) -> None:
    if not ledger.tournament.entries.not_excluded().exists():
        raise InvalidInput(
            "In bandit mode the roster is fixed when the first event opens, and nobody has "
            "joined yet. Invite the experts first, or schedule the opening.",
            "opens_at",
        )


def revise_event(event: Event, plan: Plan, *, publish: bool, reason: str = "") -> None:
    """Before it opens, anything may change. After, only its text, its tags and its close."""
    with writing(event.tournament, event, action=f"Edited event {event.number}") as ledger:
        status = event.status_at(ledger.at)
        if status.has_opened:
            if not publish:
                raise InvalidInput(
                    "An event that has opened cannot be withdrawn. Annul it instead."
                )
            _edit(ledger, event, plan, reason)
        else:
            check_plan(plan, event.tournament, ledger.at)
            if status is Status.SCHEDULED:
                _withdraw(ledger, event)
            fill(event, plan)
            if publish:
                _publish(ledger, [event])
        event.save()


def _withdraw(ledger: Ledger, event: Event) -> None:
    _check_group_unopened(ledger, {event.group})
    event.is_published = False
    event.save(update_fields=["is_published"])
    published = ledger.tournament.events.published()
    ledger.tournament.starts_at = published.aggregate(first=Min("opens_at"))["first"]
    ledger.append(records.Withdrawn(event.number))


def _edit(ledger: Ledger, event: Event, plan: Plan, reason: str) -> None:
    before = plan_of(event)
    for field, words in _FROZEN.items():
        if getattr(plan, field) != getattr(before, field):
            raise InvalidInput(f"An event's {words} froze when it opened.", field)
    moved = plan.closes_at != before.closes_at
    if moved and event.status_at(ledger.at) is not Status.OPEN:
        raise InvalidInput("Closing cannot be undone.", "closes_at")
    check_plan(plan, event.tournament, ledger.at if moved else None)
    if (
        moved
        and event.tournament.terms.scoring == "average"
        and plan.closes_at > event.scheduled_close
    ):
        raise InvalidInput("Under average scoring the window cannot grow.", "closes_at")
    fill(event, plan)
    if replace(plan, tags=()) != replace(before, tags=()):
        log_edit(ledger, event, reason)


def log_edit(ledger: Ledger, event: Event, reason: str) -> None:
    check_text(reason, "reason", 1000, required=True)
    texts = event.title, event.description, event.criteria
    ledger.append(records.Edited(event.number, *texts, event.closes_at, reason))


def delete_draft(event: Event) -> None:
    with writing(event.tournament, event, after_final=True, action=f"Deleted draft {event.number}"):
        if event.is_published:
            raise InvalidInput("Only a draft can be deleted.")
        event.delete()
