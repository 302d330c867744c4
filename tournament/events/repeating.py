"""Copies of an event: one, or one for each week or month."""

import calendar
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import MAXYEAR, MINYEAR, date, datetime, timedelta
from itertools import count, islice, takewhile
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.utils import timezone

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.questions import Date
from tournament.events.edits import Change
from tournament.events.models import Event, Events, Repetition
from tournament.events.planning import NewEvent, add_new_events, apply_changes
from tournament.events.plans import Plan, plan_of
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.markup import Rendered
from tournament.machinery.texts import check_text
from tournament.tournaments.models import Tournament

DATE = "{date}"
"""In a repeated event's title, it stands for the day of each copy's close."""


def copied_plan(event: Event) -> Plan:
    """Without what only the original can have: a past opening, or a place in a fixed group."""
    plan, now = replace(plan_of(event), closes_at=_planned_close(event)), timezone.now()
    if event.tournament.events.opened_groups([event], now):
        plan = replace(plan, group="", condition=None)
    if not event.status_at(now).has_opened:
        return plan
    return replace(plan, opens_at=None).with_reveal_following(plan, now)


def fitted(copy: Plan, now: datetime) -> Plan:
    """A copy with no room for its original's blind part gets the default one."""
    return copy if copy.has_room_for_its_reveal(now) else replace(copy, reveals_at=None)


def _planned_close(event: Event) -> datetime:
    return max(event.scheduled_close, event.closes_at) if event.is_unsealed else event.closes_at


def dated_title(event: Event) -> str:
    """A title that names the day of its close, in any zone, has `DATE` in that place."""
    close = _planned_close(event)
    offsets = (-12, 0, 14) if MINYEAR < close.year < MAXYEAR else (0,)
    days = {_day_words(close + timedelta(hours=offset)) for offset in offsets}
    title = re.sub(rf"\b({'|'.join(days)})\b", DATE, event.title)
    return title if DATE in title else f"{title[: limits.TITLE_CHARACTERS - 20]} ({DATE})"


def _day_words(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def repetition_of(event: Event) -> Repetition | None:
    """The one that the event began, or is a copy in. Its `copies` end with the last one left."""
    repetitions = Repetition.objects.filter(event__tournament=event.tournament_id)
    for repetition in repetitions.order_by("-pk"):
        if repetition.event_id == event.pk or event.number in repetition.copies:
            repetition.copies = _up_to_the_last(repetition, event.tournament.events.all())
            return repetition
    return None


def _up_to_the_last(repetition: Repetition, events: Events) -> list[int]:
    """A gap stays one, since whoever deleted a copy in the middle wanted none for that day."""
    left = set(events.values_list("number", flat=True))
    steps = (step for step, number in enumerate(repetition.copies, 1) if number in left)
    return list(repetition.copies[: max(steps, default=0)])


def _add_copies(repetition: Repetition, numbers: Mapping[int, int]) -> None:
    """`numbers` are the new events', by how many weeks or months each follows the first."""
    steps = range(len(repetition.copies) + 1, max(numbers, default=0) + 1)
    repetition.copies += [numbers.get(step, 0) for step in steps]
    repetition.save()


def repeat_event(
    event: Event, *, every: str, until: date, zone: str, title: str = "", publish: bool = True
) -> list[Event]:
    """Adds the copies that close by the end of that day, and are neither past nor made before.

    Repeating a copy goes on with the run that it is in.
    """
    check_text(title, "title", limits.TITLE_CHARACTERS)
    if zone not in available_timezones():
        raise InvalidInput(f"“{zone}” is not a time zone, such as Europe/Paris.", "zone")
    with writing(event.tournament, event) as ledger:
        repetition = repetition_of(event) or Repetition(event=event, title=dated_title(event))
        if not repetition.copies:
            repetition.every = every
            repetition.closes_at, repetition.due_at = _planned_close(event), event.due_at
        if repetition.every != every:
            raise InvalidInput(f"This event already repeats every {repetition.every}.", "every")
        repetition.zone, repetition.title = zone, title or repetition.title
        in_time = takewhile(
            lambda copy: copy[1].closes_at.astimezone(ZoneInfo(zone)).date() <= until,
            _copies_to_come(repetition, ledger.at),
        )
        copies = dict(islice(in_time, limits.EVENTS_PER_REQUEST + 1))
        if not copies:
            if repetition.copies:
                return []
            raise InvalidInput("No copy would close between now and that day.", "until")
        _fill_in_the_date(ledger, event, zone)
        wanted = [NewEvent(plan=plan, publish=publish) for plan in copies.values()]
        events = add_new_events(ledger, wanted, html_of(repetition.event))
        _add_copies(repetition, {step: it.number for step, it in zip(copies, events, strict=True)})
    return events


def _fill_in_the_date(ledger: Ledger, event: Event, zone: str) -> None:
    """Not after the close, when the words that experts answered should stand."""
    if DATE in event.title and ledger.at < event.closes_at:
        title = event.title.replace(DATE, _day_words(event.closes_at.astimezone(ZoneInfo(zone))))
        change = Change(fields={"title": title}, reason="The date of the close is filled in.")
        apply_changes(ledger, {event: change}, html_of(event))


def carry_repetitions(ledger: Ledger, previous: Tournament) -> None:
    """Each goes on, as drafts, for as long as it lasted in the previous season."""
    events = previous.events.all()
    can_be_asked = events.published() if previous.is_over else events
    repetitions = Repetition.objects.filter(event__tournament=previous).select_related("event")
    for repetition in repetitions.order_by("event__position", "event__number"):
        number = 1 + sum(map(bool, _up_to_the_last(repetition, events)))
        repetition.copies = _up_to_the_last(repetition, can_be_asked)
        copies = islice(
            _copies_to_come(repetition, ledger.at), min(number, limits.EVENTS_PER_REQUEST)
        )
        drafts = [NewEvent(plan=plan, publish=False) for _, plan in copies]
        first, *rest = add_new_events(ledger, drafts, html_of(repetition.event))
        repetition.pk, repetition.event = None, first
        repetition.copies = [event.number for event in rest]
        repetition.closes_at, repetition.due_at = first.closes_at, first.due_at
        repetition.save()


def html_of(original: Event) -> Rendered:
    html = Rendered()
    html[original.description] = original.description_html
    html[original.criteria] = original.criteria_html
    return html


def _copies_to_come(repetition: Repetition, now: datetime) -> Iterator[tuple[int, Plan]]:
    times: dict[str, Any] = {"closes_at": repetition.closes_at, "due_at": repetition.due_at}
    plan = replace(plan_of(repetition.event), group="", condition=None, **times)
    for step in count(len(repetition.copies) + 1):
        try:
            copy = _copy(plan, repetition, step)
        except (OverflowError, ValueError):
            raise InvalidInput("The event's dates are too far away to repeat.") from None
        if copy.closes_at > now:
            is_past = copy.reveals_at and copy.reveals_at <= now
            yield step, replace(copy, reveals_at=None) if is_past else fitted(copy, now)


def _copy(plan: Plan, repetition: Repetition, step: int) -> Plan:
    """Its times keep their hour on the local clock, across a change to summer time too."""
    zone = ZoneInfo(repetition.zone)

    def later(moment: datetime, steps: int = step) -> datetime:
        local = moment.astimezone(zone)
        return local + (_later_day(local.date(), repetition.every, steps) - local.date())

    closes_at = later(plan.closes_at)
    opens_at = later(plan.opens_at) if plan.opens_at else None
    # The end of a short month can bring an opening and its close together.
    if opens_at is None or opens_at >= closes_at:
        opens_at = later(plan.closes_at, step - 1)
    question = plan.question
    if isinstance(question, Date):
        shift = closes_at.date() - plan.closes_at.astimezone(zone).date()
        low, high = (str(date.fromisoformat(end) + shift) for end in (question.low, question.high))
        question = Date(low, high, question.log)
    return replace(
        plan,
        title=repetition.title.replace(DATE, _day_words(closes_at)),
        question=question,
        opens_at=opens_at,
        reveals_at=plan.reveals_at and later(plan.reveals_at),
        closes_at=closes_at,
        due_at=max(closes_at, later(plan.due_at)),
    )


def _later_day(day: date, every: str, steps: int) -> date:
    """The last day of a month stays the last day."""
    if every == Repetition.Every.WEEK:
        return day + timedelta(weeks=steps)
    years, month = divmod(day.month - 1 + steps, 12)
    last = calendar.monthrange(day.year + years, month + 1)[1]
    is_last = day.day == calendar.monthrange(day.year, day.month)[1]
    return date(day.year + years, month + 1, last if is_last else min(day.day, last))
