"""What a destination has still to hear. All of it is on the tournament's pages already."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

import numpy as np
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from forecasting.moves import what_moved
from forecasting.prices import levels_of
from forecasting.questions import Numeric
from forecasting.units import Ints, moment_of
from tournament.briefing.gathering import Briefing, briefing_of
from tournament.briefing.weekly import next_monday
from tournament.events.models import LONG_TEXTS, Event
from tournament.notices.cursors import advance, due, events_of, mark_told, openings
from tournament.notices.models import Cursor, Destination, PendingNotice, Topic
from tournament.notices.results import results_in
from tournament.outbox.models import GIVE_UP_AFTER
from tournament.outbox.plain import plain_sentence
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_quotes

LARGE_MOVE = 0.1
"""Of a probability, or of a quartile's place in the range."""
_RECORDS_AT_ONCE = 200
_KINDS = {Topic.OPENED: "event", Topic.CLOSED: "close", Topic.SETTLED: "resolution"}

Times: TypeAlias = dict[int, datetime]
"""When each record was written, by its number in the ledger."""


@dataclass
class Announcement:
    id: str
    """The same each time it is tried."""
    at: datetime
    """When it happened, which is also the same each time."""
    topic: str
    event: Event | None
    text: str
    details: dict[str, Any] = field(default_factory=dict)
    tells: Sequence[PendingNotice] = ()
    price: dict[str, Any] | None = None
    """What the next move is to be measured from."""
    briefing: Briefing | None = None


def announcements_for(destination: Destination) -> list[Announcement]:
    cursor = destination.cursor
    advance(cursor, [kind for topic, kind in _KINDS.items() if topic in destination.topics])
    items = due(cursor)
    mark_told([item for item in items if item.due_at < timezone.now() - GIVE_UP_AFTER])
    fresh = [item for item in items if item.due_at >= timezone.now() - GIVE_UP_AFTER]
    opened, closed, settled = (
        [item for item in fresh[:_RECORDS_AT_ONCE] if item.kind == kind] for kind in _KINDS.values()
    )
    times = _times_of(cursor, fresh[:_RECORDS_AT_ONCE])
    found = [
        *_opened(cursor, opened, times),
        *_closed(cursor, closed, times),
        *_settled(cursor, settled, times),
    ]
    found.sort(key=lambda it: it.tells[-1].seq)
    if Topic.MOVED in destination.topics and cursor.tournament.terms.live_market:
        found += _moves(destination)
    if (due_at := destination.briefing_at) and due_at <= timezone.now():
        found += _briefing(destination, due_at)
    if asked := destination.test_asked_at:
        name = _id(cursor, f"test_{asked:%Y%m%d%H%M%S%f}")
        found.insert(0, Announcement(name, asked, "test", None, "Notices arrive here."))
    return found


def mark_announced(destination: Destination, announced: Sequence[Announcement]) -> None:
    mark_told([item for it in announced for item in it.tells])
    for it in announced:
        if it.event and it.price:
            destination.told_prices[str(it.event.number)] = it.price
    changes = {"test_asked_at": None} if announced[0].topic == "test" else {}
    if announced[0].briefing:
        _await_next_briefing(destination)
    Destination.objects.filter(pk=destination.pk).update(
        told_prices=destination.told_prices, delivered_at=timezone.now(), **changes
    )


def link_to(subject: Event | Tournament | Briefing) -> str:
    return settings.SITE_URL + subject.get_absolute_url() if settings.SITE_URL else ""


def _times_of(cursor: Cursor, items: Sequence[PendingNotice]) -> Times:
    records = cursor.tournament.ledger.filter(seq__in=[item.seq for item in items])
    return {seq: moment_of(at) for seq, at in records.values_list("seq", "at")}


def _id(cursor: Cursor, name: object) -> str:
    return f"msg_{cursor.consumer}_{name}"


def _words(template: str, **context: object) -> str:
    return plain_sentence(render_to_string(f"mail/{template}.txt", context))


def _in_utc(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"


def _opened(cursor: Cursor, items: Sequence[PendingNotice], times: Times) -> Iterator[Announcement]:
    for item, event in openings(cursor, items):
        text = f"Open until {_in_utc(event.closes_at)}"
        if event.reveal:
            text += f". The blind part ends {_in_utc(event.reveal)}"
        details = {"closes_at": event.closes_at, "reveals_at": event.reveal}
        at = max(filter(None, [times[item.seq], event.opens_at]))
        yield Announcement(_id(cursor, item.seq), at, Topic.OPENED, event, text, details, [item])


def _closed(cursor: Cursor, items: Sequence[PendingNotice], times: Times) -> Iterator[Announcement]:
    events = events_of(cursor, items)
    for item in items:
        event = events[item.event_number or 0]
        text = _words("closed", event=event)
        details = {"forecasters": event.forecaster_count}
        at = times[item.seq]
        yield Announcement(_id(cursor, item.seq), at, Topic.CLOSED, event, text, details, [item])


def _settled(
    cursor: Cursor, items: Sequence[PendingNotice], times: Times
) -> Iterator[Announcement]:
    results = results_in(cursor, items)
    numbers = {result.event.number for result in results}
    mark_told([item for item in items if item.event_number not in numbers])
    for result in results:
        own = [item for item in items if item.event_number == result.event.number]
        details = {
            "status": result.status,
            "outcome": result.outcome or None,
            "is_correction": result.is_correction,
        }
        text = _words("result_line", **result._asdict())
        seq = own[-1].seq
        yield Announcement(
            _id(cursor, seq), times[seq], Topic.SETTLED, result.event, text, details, own
        )


def _briefing(destination: Destination, due_at: datetime) -> Iterator[Announcement]:
    cursor = destination.cursor
    briefing = briefing_of(cursor.tournament)
    if not briefing.has_news or due_at < timezone.now() - GIVE_UP_AFTER:
        _await_next_briefing(destination)
        return
    details: dict[str, Any] = {"url": link_to(briefing) or None}
    for section in briefing.sections:
        details[section.name] = [
            {
                "event": it.event.number,
                "title": it.event.title,
                "text": it.text,
                "reasons": [reason.text for reason in it.reasons],
            }
            for it in section.items
        ]
    name = _id(cursor, f"briefing_{due_at:%Y%m%d}")
    yield Announcement(
        name, due_at, Topic.BRIEFING, None, briefing.summary, details, briefing=briefing
    )


def _await_next_briefing(destination: Destination) -> None:
    destination.briefing_at = next_monday()
    Destination.objects.filter(pk=destination.pk).update(briefing_at=destination.briefing_at)


def _moves(destination: Destination) -> Iterator[Announcement]:
    """Prices are not in the ledger, so each is compared with the one that was last told."""
    cursor, stored = destination.cursor, destination.told_prices
    events = list(cursor.tournament.events.open().defer(*LONG_TEXTS))
    told = {key: stored[key] for event in events if (key := str(event.number)) in stored}
    for quote in visible_quotes(cursor.tournament, events).values():
        event, before = quote.event, told.get(str(quote.event.number), {"moves": 0})
        has_gained_options = event.kind == "multiple_choice" and (
            len(before.get("row", ())) != len(quote.price)
        )
        if "row" not in before or has_gained_options:
            told[str(event.number)] = {"row": quote.price.tolist(), "moves": before["moves"]}
            continue
        # A move is kept until it is told, so that each try says the same.
        move = before.get("untold") or {
            "row": quote.price.tolist(),
            "at": timezone.now().isoformat(),
        }
        quote = quote._replace(price=np.array(move["row"]))
        if text := _large_move(event, np.array(before["row"]), quote.price):
            told[str(event.number)] = before | {"untold": move}
            now = {"row": move["row"], "moves": before["moves"] + 1}
            yield Announcement(
                _id(cursor, f"{event.number}_{now['moves']}"),
                datetime.fromisoformat(move["at"]),
                Topic.MOVED,
                event,
                text,
                {"price": quote.listed_price},
                price=now,
            )
    if told != stored:
        Destination.objects.filter(pk=destination.pk).update(told_prices=told)
        destination.told_prices = told


def _large_move(event: Event, before: Ints, after: Ints) -> str:
    question = event.question
    old, new = levels_of(question, question.stack([before, after]))
    is_large = np.abs(new - old).max().round(6) >= LARGE_MOVE
    if not (is_large and (move := what_moved(question, before, after))):
        return ""
    return plain_sentence(
        f"{move.sentence()} {event.unit if isinstance(question, Numeric) else ''}"
    )
