"""Which updates an expert has not read, and marking them as read.

Nothing is stored for each reader but how far they have read. An update is a ledger record, an
event's opening, a comment or a suggestion, so one that is hidden or deleted leaves every inbox.
No forecast or reason is ever an update, and so nothing sealed can be.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta
from operator import attrgetter
from typing import NamedTuple, Self

from django.db.models import Exists, OuterRef, Q, Subquery, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy

from forecasting.units import microseconds, moment_of
from tournament.comments.models import Comment, Kind, is_unanswered
from tournament.entries.models import Entry
from tournament.events.models import Event, Suggestion
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast, Forecasts
from tournament.inbox.models import Reading
from tournament.ledger.models import LedgerRecord
from tournament.visibility import Role, visible_tournaments

LOOKS_BACK = timedelta(days=90)
_GONE = ("left", "declined")


class Topic(TextChoices):
    """Each label is its mark. Those that call for something to be done come first."""

    ANSWER = "answer", gettext_lazy("Clarified after your question")
    QUESTION = "question", gettext_lazy("New question")
    AGAIN = "again", gettext_lazy("Asked again")
    OPTIONS = "options", gettext_lazy("New options")
    EDIT = "edit", gettext_lazy("Changed")
    CLARIFICATION = "clarification", gettext_lazy("New clarification")
    REPLY = "reply", gettext_lazy("New reply")
    SUGGESTION = "suggestion", gettext_lazy("New suggestion")
    RESULT = "result", gettext_lazy("New result")
    OPENING = "opening", gettext_lazy("New")


RECORD_TOPICS = {
    "again": Topic.AGAIN,
    "options": Topic.OPTIONS,
    "edit": Topic.EDIT,
    "resolution": Topic.RESULT,
}
"""By the kind of ledger record."""
COMMENT_TOPICS = {
    Kind.CLARIFICATION: Topic.CLARIFICATION,
    Kind.DISCUSSION: Topic.REPLY,
    Kind.QUESTION: Topic.QUESTION,
}
OF_COMMENTS = {Topic.ANSWER, *COMMENT_TOPICS.values()}


class Update(NamedTuple):
    at: datetime
    topic: Topic
    tournament: int
    event: int | None
    source: int
    """The id of its record, comment, suggestion or event."""


def asks_any(entries: Collection[Entry]) -> Q:
    """`Events.asking`, for entries in several tournaments."""
    asking_all = [it.tournament_id for it in entries if not it.tournament.terms.asks_one_expert]
    own = [it.tournament_id for it in entries]
    return Q(Q(tournament__in=asking_all) | Q(asked__in=entries), tournament__in=own)


def forecasts_by(expert: Expert, via: str = "") -> Forecasts:
    """For a subquery: of the outer event, or of the one that `via` leads to, as in `"event__"`."""
    return Forecast.objects.filter(
        event=OuterRef(f"{via}pk"),
        entry__tournament=OuterRef(f"{via}tournament"),
        entry__expert=expert,
    )


class Inbox:
    def __init__(
        self,
        expert: Expert,
        entries: Iterable[Entry],
        organised: Collection[int],
        since: datetime | None = None,
    ) -> None:
        self.expert, self._organised = expert, organised
        self.entries = {it.tournament_id: it for it in entries if it.exclusion_code not in _GONE}
        floors = since, expert.inbox_read_at, timezone.now() - LOOKS_BACK
        self._since = max(filter(None, floors))

    @classmethod
    def of(cls, expert: Expert, since: datetime | None = None) -> Self:
        entries = expert.entries.filter(tournament__in=visible_tournaments(expert))
        organised = list(expert.organised.values_list("pk", flat=True))
        return cls(expert, entries.select_related("tournament"), organised, since)

    @classmethod
    def within(cls, role: Role) -> Self | None:
        """In one tournament. None for a reader who has no part in it."""
        if not (isinstance(role.reader, Expert) and (role.entry or role.is_organiser)):
            return None
        organised = [role.tournament.pk] if role.is_organiser else []
        return cls(role.reader, filter(None, [role.entry]), organised)

    def unread(self) -> list[Update]:
        """The oldest first."""
        return sorted([*self._of_events(None), *self._suggestions()], key=attrgetter("at"))

    def unread_of(self, events: Collection[Event]) -> list[Update]:
        return sorted(self._of_events(events), key=attrgetter("at")) if events else []

    def mark_read(self, event: Event, until: datetime) -> None:
        reading = Reading(
            expert=self.expert, event=event, until=until, ledger_until=microseconds(until)
        )
        Reading.objects.bulk_create(
            [reading],
            update_conflicts=True,
            unique_fields=["expert", "event"],
            update_fields=["until", "ledger_until"],
        )

    def mark_all_read(self, until: datetime) -> None:
        """`until` is when the list was shown, so that what has come since stays unread."""
        until = min(until, timezone.now())
        earlier = Q(inbox_read_at=None) | Q(inbox_read_at__lt=until)
        Expert.objects.filter(earlier, pk=self.expert.pk).update(inbox_read_at=until)
        self.expert.readings.filter(until__lte=until).delete()

    def _of_events(self, events: Collection[Event] | None) -> Iterator[Update]:
        yield from self._comments(events)
        if self.entries:
            yield from self._records(events)
            yield from self._openings(events)

    def _is_read(self, event: str, **until: object) -> Exists:
        return Exists(self.expert.readings.filter(event=OuterRef(event), **until))

    def _records(self, events: Collection[Event] | None) -> Iterator[Update]:
        """What happened to an event after the expert had forecast it."""
        changed = [pk for pk, it in self.entries.items() if it.tournament.ledger_at > self._since]
        records = LedgerRecord.objects.filter(
            tournament__in=changed, kind__in=RECORD_TOPICS, at__gt=microseconds(self._since)
        )
        if events:
            records = records.filter(event_number__in=[it.number for it in events])
        if not records.exists():  # most pages have none, and the next query is slow to build
            return
        at = OuterRef(OuterRef("at"))
        about = Event.objects.filter(
            Exists(forecasts_by(self.expert).filter(at__lte=at)),
            ~self._is_read("pk", ledger_until__gte=at),
            tournament=OuterRef("tournament"),
            number=OuterRef("event_number"),
            is_imported=False,
        )
        unread = records.annotate(about=Subquery(about.values("pk"))).filter(about__isnull=False)
        updates = [
            Update(moment_of(written), RECORD_TOPICS[kind], *rest)
            for written, kind, *rest in unread.values_list(
                "at", "kind", "tournament", "about", "pk"
            )
        ]
        # A result leaves nothing to be done about the changes before it.
        settled = {it.event for it in updates if it.topic is Topic.RESULT}
        for it in updates:
            if it.topic is Topic.RESULT or it.event not in settled:
                yield it

    def _openings(self, events: Collection[Event] | None) -> Iterator[Update]:
        """Events that have opened since the expert joined, and wait for their forecast."""
        joined = {pk: it.joined_at for pk, it in self.entries.items() if pk not in self._organised}
        opened = Event.objects.open().filter(
            asks_any([self.entries[pk] for pk in joined]),
            ~Exists(forecasts_by(self.expert)),
            ~self._is_read("pk"),
            opens_at__gt=self._since,
            is_imported=False,
        )
        if events:
            opened = opened.filter(pk__in=[it.pk for it in events])
        for at, tournament, pk in opened.values_list("opens_at", "tournament", "pk"):
            if at and at > joined[tournament]:
                yield Update(at, Topic.OPENING, tournament, pk, pk)

    def _comments(self, events: Collection[Event] | None) -> Iterator[Update]:
        told = Comment.objects.told_since(self._since).exclude(author=self.expert)
        told = told.filter(event__tournament__in={*self.entries, *self._organised})
        if events:
            told = told.filter(event__in=[it.pk for it in events])
        if not told.exists():
            return
        earlier = self.expert.comments.filter(event=OuterRef("event"), pk__lt=OuterRef("pk"))
        has_spoken = Exists(earlier.filter(Q(kind=Kind.DISCUSSION) | Q(is_published=True)))
        concerns = Q(kind=Kind.CLARIFICATION) | Q(has_spoken, kind=Kind.DISCUSSION)
        if self._organised:
            concerns |= Q(is_unanswered(), event__tournament__in=self._organised)
        first_forecast = forecasts_by(self.expert, "event__").order_by("at").values("at")[:1]
        unread = told.filter(concerns, ~self._is_read("event", until__gte=OuterRef("at")))
        for at, kind, has_asked, forecast_at, *rest in unread.values_list(
            "at",
            "kind",
            Exists(earlier.filter(kind=Kind.QUESTION)),
            Subquery(first_forecast),
            *("event__tournament", "event", "pk"),
        ):
            if kind != Kind.CLARIFICATION:
                yield Update(at, COMMENT_TOPICS[kind], *rest)
            elif has_asked:
                yield Update(at, Topic.ANSWER, *rest)
            elif forecast_at and forecast_at < microseconds(at):
                yield Update(at, Topic.CLARIFICATION, *rest)

    def _suggestions(self) -> Iterator[Update]:
        waiting = Suggestion.objects.waiting().filter(
            tournament__in=self._organised,
            suggested_at__gt=self._since,
            tournament__finalised_at=None,
        )
        others = waiting.exclude(author=self.expert)
        for at, tournament, pk in others.values_list("suggested_at", "tournament", "pk"):
            yield Update(at, Topic.SUGGESTION, tournament, None, pk)
