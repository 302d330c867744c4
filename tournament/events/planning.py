"""Writing, changing and deleting events, one or many. All of a batch is stored, or none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.db.models import Min

from forecasting import limits
from forecasting.errors import InvalidInput
from tournament.activity.log import log_action
from tournament.events import conditions
from tournament.events.edits import Change, Edit, about, spelled
from tournament.events.models import MARKDOWN_FIELDS, Event
from tournament.events.plans import Plan, check_plan, fill
from tournament.events.publishing import add_events, log_edit, publish_events, withdraw_event
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.markup import Rendered
from tournament.machinery.storage import save_fields, stored_fields
from tournament.machinery.texts import check_text
from tournament.tournaments.models import Tournament
from tournament.tournaments.written import count_written

MARKDOWN_PER_REQUEST = 4_000_000
"""In characters. A text that several events share counts once."""
_COLUMNS = [field.name for field in stored_fields(Event) if not field.primary_key]


@dataclass(frozen=True, kw_only=True)
class NewEvent:
    plan: Plan
    publish: bool = True
    key: str = ""
    """The caller's own name for it. An event that is sent again under its key is made once."""


def check_batch(count: int) -> None:
    if not 1 <= count <= limits.EVENTS_PER_REQUEST:
        raise InvalidInput(
            f"Take 1 to {limits.EVENTS_PER_REQUEST:,} events at a time, not {count:,}."
        )


def listed(events: Sequence[Event]) -> str:
    """For the activity log."""
    numbers = ", ".join(str(event.number) for event in events)
    return f"event {numbers}" if len(events) == 1 else f"events {numbers}"


def render_texts(events: Iterable[Mapping[str, Any]]) -> Rendered:
    """Takes some fields of each event's plan."""
    texts = {fields.get(name, "") for fields in events for name in MARKDOWN_FIELDS}
    if (length := sum(map(len, texts))) > MARKDOWN_PER_REQUEST:
        raise InvalidInput(
            f"The criteria and backgrounds have {length:,} characters in all; the limit is "
            f"{MARKDOWN_PER_REQUEST:,}. Send the events in parts."
        )
    return Rendered(texts)


def create_event(tournament: Tournament, plan: Plan, *, publish: bool = True) -> Event:
    return create_events(tournament, [NewEvent(plan=plan, publish=publish)])[0]


def create_events(tournament: Tournament, wanted: Sequence[NewEvent]) -> list[Event]:
    check_batch(len(wanted))
    html = render_texts(vars(each.plan) for each in wanted)
    with writing(tournament) as ledger:
        return add_new_events(ledger, wanted, html)


def add_new_events(ledger: Ledger, wanted: Sequence[NewEvent], html: Rendered) -> list[Event]:
    tournament = ledger.tournament
    check_batch(len(wanted))
    for each in wanted:
        check_text(each.key, "key", 200)
    keys = {each.key for each in wanted} - {""}
    by_key = {event.key: event for event in tournament.events.filter(key__in=keys)}
    events, new = [], []
    for place, each in enumerate(wanted, 1):
        try:
            event = _event_for(ledger, each, by_key.get(each.key), html)
        except InvalidInput as error:
            prefix = f"Item {place}: " * (len(wanted) > 1)
            raise InvalidInput(f"{prefix}{error}", error.field) from None
        events.append(event)
        if each.key not in by_key:
            new.append((event, Change(publish=each.publish)))
        if each.key:
            by_key[each.key] = event
    if new:
        add_events(ledger, [event for event, _ in new], publish=False)
        apply_changes(ledger, dict(new))
        log_action(f"Added {listed([event for event, _ in new])}", tournament.pk)
    return events


def _event_for(ledger: Ledger, wanted: NewEvent, existing: Event | None, html: Rendered) -> Event:
    plan = replace(wanted.plan, question=spelled(wanted.plan.question))
    if existing is None:
        check_plan(plan, ledger.tournament, ledger.at)
        plan.check_reveal(ledger.at)
        return fill(Event(key=wanted.key), plan, html)
    stages = getattr(existing.question, "stages", [existing.question])
    if existing.title != plan.title or plan.question not in map(spelled, stages):
        raise InvalidInput(
            f"The key “{wanted.key}” already names another question: “{existing.title}”.", "key"
        )
    return existing


def change_event(event: Event, change: Change) -> None:
    change_events(event.tournament, {event: change})


def change_events(tournament: Tournament, changes: Mapping[Event, Change]) -> None:
    """Before an event opens anything may change. `Edit` says what may change after that."""
    publishes = any(change.publish and not event.is_published for event, change in changes.items())
    action = f"{'Published' if publishes else 'Edited'} {listed(list(changes))}"
    html = render_texts(change.fields for change in changes.values())
    with writing(tournament, *changes, action=action) as ledger:
        apply_changes(ledger, changes, html)


def edits_for(tournament: Tournament, changes: Mapping[Event, Change], now: datetime) -> list[Edit]:
    """What the changes come to, for these events and their relatives. It stores nothing."""
    relatives = conditions.relatives(tournament, changes)
    everything = dict(changes) | dict.fromkeys(relatives, Change())
    opened, edits = tournament.events.opened_groups(everything, now), []
    for event, change in everything.items():
        with about(event, among=len(changes)):
            edits.append(Edit(event, change, now, opened))
    conditions.tie_together(edits)
    # A relative that is not affected was not locked, so it must not be saved.
    return [it for it in edits if it.plan != it.before or it.publish != it.event.is_published]


def apply_changes(
    ledger: Ledger, changes: Mapping[Event, Change], html: Rendered | None = None
) -> None:
    """The caller holds the events' locks."""
    tournament = ledger.tournament
    count_written(ledger)
    edits = edits_for(tournament, changes, ledger.at)
    was_scheduled = any(it.event.is_published and not it.is_fixed for it in edits)
    # Withdrawals come first, since an open event that joins a group fixes its members.
    for edit in sorted(edits, key=attrgetter("is_fixed")):
        with about(edit.event, among=len({edit.event, *changes})):
            _apply(ledger, edit, html)
    publish_events(ledger, [it.event for it in edits if it.publish and not it.event.is_published])
    save_fields([edit.event for edit in edits], *_COLUMNS)
    if was_scheduled:
        tournament.starts_at = tournament.events.published().aggregate(at=Min("opens_at"))["at"]


def _apply(ledger: Ledger, edit: Edit, html: Rendered | None) -> None:
    edit.check()
    event, changed = edit.event, edit.changed
    if event.is_published and not edit.is_fixed and (changed or not edit.publish):
        withdraw_event(ledger, event)
    fill(event, edit.plan, html)
    if edit.is_fixed and changed:
        log_edit(ledger, event, edit.reason, code=edit.code, changed=changed)
    if edit.is_fixed:  # the ledger has the rest
        ledger.note({"tags": edit.before.tags}, {"tags": edit.plan.tags}, event.number)
    else:
        ledger.note(edit.before, edit.plan, event.number)


def delete_drafts(tournament: Tournament, events: Sequence[Event]) -> None:
    numbers = [event.number for event in events]
    action = f"Deleted draft {listed(events)}"
    with writing(tournament, *events, after_final=True, action=action) as ledger:
        for event in events:
            with about(event, among=len(events)):
                if event.is_published:
                    raise InvalidInput("Only a draft can be deleted.")
        others = tournament.events.exclude(number__in=numbers)
        if tied := others.filter(condition_event__in=numbers).first():
            raise InvalidInput(
                f"Event {tied.number} has event {tied.condition_event} as its condition. "
                "Delete it too, or remove the condition."
            )
        tournament.events.filter(number__in=numbers).delete()
        count_written(ledger, may_fall=True)
