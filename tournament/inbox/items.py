"""Updates as a list shows them: gathered into items, of which only those on view are read whole."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeAlias

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Left
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop, ngettext

from forecasting.language import whole
from forecasting.receipts import records
from tournament.comments.models import Comment
from tournament.events.models import LONG_TEXTS, Event, Suggestion
from tournament.inbox.updates import OF_COMMENTS, Inbox, Topic, Update
from tournament.ledger.models import LedgerRecord
from tournament.standings.track_record import gains_of
from tournament.tournaments.models import Tournament

Gathered: TypeAlias = list[Update]
"""The updates of one item, the oldest first."""

_EXCERPT = 240
_ORDER = {topic: place for place, topic in enumerate(Topic)}
_EXPLAINED = (Topic.EDIT, Topic.OPTIONS, Topic.AGAIN)
_EDITS = {
    "title": gettext_noop("Title rewritten"),
    "criteria": gettext_noop("Criteria rewritten"),
    "description": gettext_noop("Background rewritten"),
    "closes_at": gettext_noop("Close moved"),
    "due_at": gettext_noop("Due date moved"),
    "unit": gettext_noop("Unit changed"),
    "group": gettext_noop("Group changed"),
}


@dataclass
class Line:
    """All of an item's updates on one topic."""

    topic: Topic
    text: str = ""
    """Of the latest."""
    earlier: int = 0
    changes: str = ""

    @property
    def label(self) -> str:
        return self.changes or str(self.topic.label)


@dataclass
class Item:
    tournament: Tournament
    event: Event | None
    title: str
    url: str
    at: datetime
    lines: list[Line] = field(default_factory=list)
    gain: float | None = None


def gathered(updates: Iterable[Update]) -> list[Gathered]:
    """One for each event, and for each tournament's new events and its suggestions.

    Results and new events come many at a time, so they follow the rest. Then the latest is first.
    """
    found: dict[object, Gathered] = defaultdict(list)
    for it in updates:
        is_pooled = it.topic in (Topic.OPENING, Topic.SUGGESTION)
        found[(it.topic, it.tournament) if is_pooled else it.event].append(it)

    def place(own: Gathered) -> tuple[bool, bool, datetime]:
        topics = {it.topic for it in own}
        return bool(topics - {Topic.RESULT, Topic.OPENING}), Topic.OPENING in topics, own[-1].at

    return sorted(found.values(), key=place, reverse=True)


def marks_of(updates: Iterable[Update]) -> dict[int | None, list[Topic]]:
    """By the event's id."""
    found = defaultdict(set)
    for it in updates:
        found[it.event].add(it.topic)
    return {event: sorted(topics, key=_ORDER.__getitem__) for event, topics in found.items()}


def items_of(inbox: Inbox, shown: Sequence[Gathered]) -> list[Item]:
    sources = _Sources(shown)
    items = [sources.item(updates) for updates in shown]
    settled = [it for it in items if any(line.topic is Topic.RESULT for line in it.lines)]
    gains = {pk: gains_of(inbox.entries[pk]) for pk in {it.tournament.pk for it in settled}}
    for item in settled:
        item.gain = gains[item.tournament.pk].get(item.event.number) if item.event else None
    return items


def _by_topic(updates: Gathered) -> dict[Topic, Gathered]:
    found = defaultdict(list)
    for it in sorted(updates, key=lambda it: _ORDER[it.topic]):
        found[it.topic].append(it)
    return found


class _Sources:
    """One query for each table, however many items there are."""

    def __init__(self, shown: Sequence[Gathered]) -> None:
        topics = [own for updates in shown for own in _by_topic(updates).values()]
        latest = [own[-1] for own in topics]

        def ids(*wanted: Topic) -> list[int]:
            return [it.source for it in latest if it.topic in wanted]

        events = Event.objects.select_related("tournament").defer(*LONG_TEXTS)
        self._events = events.in_bulk([it.event for it in latest if it.event])
        suggestions = Suggestion.objects.select_related("tournament").defer("criteria")
        self._suggestions = suggestions.in_bulk(ids(Topic.SUGGESTION))
        comments = Comment.objects.filter(pk__in=ids(*OF_COMMENTS))
        self._texts = dict(comments.values_list("pk", Left("text", _EXCERPT + 1)))
        self._before = _worded_before(
            [own[0].source for own in topics if own[0].topic is Topic.EDIT]
        )
        self._records = LedgerRecord.objects.in_bulk([*ids(*_EXPLAINED), *self._before.values()])

    def item(self, updates: Gathered) -> Item:
        last, count = updates[-1], len(updates)
        if last.event is None:
            suggestion = self._suggestions[last.source]
            url = reverse("suggestions", args=[suggestion.tournament.slug])
            line = Line(last.topic, earlier=count - 1)
            return Item(suggestion.tournament, None, suggestion.title, url, last.at, [line])
        event = self._events[last.event]
        item = Item(event.tournament, event, event.title, event.get_absolute_url(), last.at)
        if last.topic is Topic.OPENING and count > 1:
            several = ngettext("%(count)s new event", "%(count)s new events", count)
            item.event, item.title = None, several % {"count": whole(count)}
            item.url = reverse("forecast", args=[event.tournament.slug])
            item.lines = [Line(last.topic, event.title, count - 1)]
            return item
        by_topic = _by_topic(updates)
        item.lines = [self._line(own) for own in by_topic.values()]
        if talk := by_topic.get(Topic.QUESTION) or by_topic.get(Topic.REPLY):
            item.url = event.get_absolute_url() + Comment(pk=talk[0].source).place
        return item

    def _line(self, updates: Gathered) -> Line:
        last = updates[-1]
        if last.topic in OF_COMMENTS:
            text = self._texts.get(last.source, "")
            excerpt = text[:_EXCERPT] + "…" * (len(text) > _EXCERPT)
            return Line(last.topic, excerpt, len(updates) - 1)
        if last.topic not in _EXPLAINED:
            return Line(last.topic)
        body = self._records[last.source].record.body
        if last.topic is not Topic.EDIT:
            return Line(last.topic, _explained(body), len(updates) - 1)
        before = self._records[self._before[updates[0].source]].record.body
        return Line(last.topic, _explained(body), changes=_what_changed(before, body))


def _what_changed(before: records.Body, after: records.Body) -> str:
    """An edit has None for some of the fields that it leaves as they are."""
    changed = [
        gettext(words)
        for name, words in _EDITS.items()
        if getattr(after, name) not in (None, getattr(before, name))
    ]
    return " · ".join(changed)


def _explained(body: records.Body) -> str:
    reason = records.in_readers_language(records.reason_in_words(body))
    if isinstance(body, records.OptionsAdded):
        split = gettext(
            "%(options)s. Until you revise, your chance for “%(rest)s” is split evenly over it "
            "and the new ones."
        ) % {"options": ", ".join(body.options), "rest": body.catch_all}
        return f"{split} {reason}"
    if isinstance(body, records.AskedAgain):
        return gettext("Your last forecast was carried over.") + f" {reason}"
    return reason


def _worded_before(edits: list[int]) -> dict[int, int]:
    """For each of these records, the last one before it that holds its event's words."""
    earlier = LedgerRecord.objects.filter(
        tournament=OuterRef("tournament"),
        event_number=OuterRef("event_number"),
        kind__in=["event", "edit"],
        seq__lt=OuterRef("seq"),
    )
    previous = Subquery(earlier.order_by("-seq").values("pk")[:1])
    return dict(LedgerRecord.objects.filter(pk__in=edits).values_list("pk", previous))
