from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache
from typing import Self, TypeAlias

import msgspec
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.lookups import GreaterThanOrEqual
from django.utils import timezone

from forecasting import limits
from forecasting.blind import LONGEST_BY_DEFAULT, BlindPart
from forecasting.files.text import fold, searchable
from forecasting.questions import Question
from forecasting.receipts.canonical import canonical
from forecasting.receipts.records import Condition
from forecasting.scoring import Submissions, Window
from forecasting.terms import Terms
from forecasting.trials import NEVER
from forecasting.units import Ints, microseconds, moment_of
from tournament.arrays import IntsField
from tournament.entries.models import Entries, Entry
from tournament.events.status import Status, has_status
from tournament.experts.models import Expert
from tournament.tournaments.models import Tournament
from tournament.tournaments.models import new_secret as new_secret  # the first migration names it

MARKDOWN_FIELDS = ("description", "criteria")
LONG_TEXTS = (*MARKDOWN_FIELDS, "description_html", "criteria_html", "search_text")
"""The columns that a list of events defers."""

StoredResult: TypeAlias = tuple[str, str, datetime | None]
"""An event's `resolution`, `outcome` and `known_at`."""

read_question: Callable[[str], Question] = lru_cache(1024)(msgspec.json.Decoder(Question).decode)


_HAS_BLIND_PART = Q(tournament__has_blind_part=True, opens_at__isnull=False) & (
    Q(is_imported=False) | Q(reveals_at__isnull=False)
)


class Events(models.QuerySet["Event"]):
    def published(self) -> Self:
        return self.filter(is_published=True)

    def in_order(self) -> Self:
        """The organiser's."""
        return self.order_by("position", "number")

    def with_status(self, *statuses: str, at: datetime | None = None) -> Self:
        return self.filter(has_status(*statuses, at=at))

    def open(self) -> Self:
        return self.with_status(Status.OPEN)

    def with_blind_part(self) -> Self:
        return self.filter(_HAS_BLIND_PART)

    def revealed(self, at: datetime) -> Self:
        """Those that have opened, and whose `reveal`, if they have one, has come."""
        # SQLite cannot add a divided duration to a time, so the quarter is found by multiplying.
        elapsed = models.Value(at) - F("opens_at")
        is_past_a_quarter = GreaterThanOrEqual(
            models.ExpressionWrapper(elapsed * 4, models.DurationField()),
            F("scheduled_close") - F("opens_at"),
        )
        by_default = Q(reveals_at=None) & (
            Q(is_past_a_quarter) | Q(opens_at__lte=at - LONGEST_BY_DEFAULT)
        )
        has_ended = Q(reveals_at__lte=at) | by_default | Q(closes_at__lte=at)
        return self.published().filter(~_HAS_BLIND_PART | has_ended, opens_at__lte=at)

    def unsettled(self) -> Self:
        return self.published().filter(resolution="")

    def due_to_unseal(self, moment: datetime) -> Self:
        return self.published().filter(is_unsealed=False, closes_at__lte=moment)

    def opened_groups(self, events: Iterable["Event"], moment: datetime) -> set[str]:
        """Of those events' groups, the ones in which an event has opened."""
        members = self.published().filter(group__in={event.group for event in events} - {""})
        return set(members.filter(opens_at__lt=moment).values_list("group", flat=True).distinct())

    def _fixing_their_groups(self) -> Self:
        """Draws may have used a group that has a result, so its members never change."""
        return self.filter(settlements__isnull=False).exclude(group="")

    def groups_with_results(self, groups: Iterable[str]) -> set[str]:
        members = self._fixing_their_groups().filter(group__in=set(groups) - {""})
        return set(members.values_list("group", flat=True).distinct())

    def possible_conditions(self, terms: Terms) -> Self:
        opened = [] if terms.has_prizes else [Status.OPEN]
        fixed = self._fixing_their_groups().values("group")
        return self.with_status(Status.DRAFT, Status.SCHEDULED, *opened).filter(
            ~Q(group__in=fixed),
            kind__in=["binary", "multiple_choice"],
            condition_event=None,
            tournament__is_bandit=False,
        )

    def with_failed_condition(self) -> Self:
        """Conditional events whose deciding event was annulled, or went another way."""
        deciding = Event.objects.filter(
            tournament=OuterRef("tournament"), number=OuterRef("condition_event")
        )
        otherwise = deciding.exclude(resolution="").exclude(outcome=OuterRef("condition_outcome"))
        return self.filter(Exists(otherwise), condition_event__isnull=False)

    def asking(self, entry: Entry) -> Self:
        """Of the entry's tournament, open or not. `Event.asks` says the same of one event."""
        return self.filter(asked=entry) if entry.tournament.terms.asks_one_expert else self

    def matching(self, search: str = "", status: str = "", kind: str = "", tag: str = "") -> Self:
        events = self.with_status(status) if status else self
        for word in searchable(search).split()[:10]:
            events = events.filter(search_text__contains=word)
        if kind:
            events = events.filter(kind=kind)
        if tag:
            events = events.filter(tag_text__contains=f"|{fold(tag)}|")
        return events


class Event(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="events")
    number = models.PositiveIntegerField()
    position = models.PositiveIntegerField(default=0)
    """Its place in the organiser's order."""
    key = models.TextField(blank=True)
    """Its name in the file or the program that it came from."""
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    description = models.TextField(blank=True)
    criteria = models.TextField(blank=True)
    description_html = models.TextField(blank=True)
    criteria_html = models.TextField(blank=True)
    unit = models.CharField(max_length=40, blank=True)
    tag_text = models.TextField(blank=True)
    """Tags between bars, as in `|sport|europe|`, so that one can be matched whole."""
    search_text = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    question_json = models.TextField()
    group = models.CharField(max_length=100, blank=True)
    condition_event = models.PositiveIntegerField(null=True)
    condition_outcome = models.TextField(blank=True)
    """A conditional event counts only if the event of that number has this outcome."""
    annulled_by_condition = models.BooleanField(default=False)
    """It was annulled because its condition failed, and by nobody's decision."""
    yields_to_files = models.BooleanField(default=False, db_default=False)
    """Its result is a file's first, or the product's own, so a file may correct it."""
    asked_again_as = models.PositiveIntegerField(null=True)
    """The number of the copy that took its place."""
    opens_at = models.DateTimeField(null=True)
    """None in a draft that is to open when it is published."""
    reveals_at = models.DateTimeField(null=True)
    """As the organiser stated it. None is the default: `reveal` has the moment itself."""
    scheduled_close = models.DateTimeField()
    """The latest close that was announced, or the first unless `Terms.windows_can_grow`."""
    closes_at = models.DateTimeField()
    due_at = models.DateTimeField()
    secret = models.BinaryField(default=new_secret)
    is_published = models.BooleanField(default=False)
    is_imported = models.BooleanField(default=False)
    is_unsealed = models.BooleanField(default=False)
    """Its forecasts are in the ledger, and only an import can add to them."""
    is_drawn = models.BooleanField(default=False)
    asked = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    """In bandit mode, who was selected. Secret until the close."""
    forecaster_count = models.PositiveIntegerField(default=0)
    crowd = IntsField()
    late_entries = IntsField()
    """Those who got forecasts after the close, by an import or a merge. Its draw has none."""
    merged_entries = IntsField()
    """Those who gave theirs up in a merge."""
    resolution = models.CharField(max_length=10, blank=True)
    """Empty, `resolved`, `void` or `annulled`."""
    outcome = models.TextField(blank=True)
    known_at = models.DateTimeField(null=True)

    objects = Events.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="event_number"),
            models.CheckConstraint(
                condition=Q(opens_at__lt=F("closes_at"), closes_at__lte=F("due_at")),
                name="event_times_in_order",
            ),
        ]
        indexes = [
            models.Index(fields=["tournament", "closes_at"]),
            models.Index(
                fields=["tournament", "condition_event"],
                condition=Q(condition_event__isnull=False),
                name="conditional_events",
            ),
            models.Index(fields=["closes_at"], condition=Q(is_drawn=False), name="undrawn_events"),
            models.Index(
                fields=["closes_at"], condition=Q(is_unsealed=False), name="sealed_events"
            ),
        ]

    @property
    def question(self) -> Question:
        return read_question(self.question_json)

    @question.setter
    def question(self, question: Question) -> None:
        self.kind, self.question_json = question.kind, canonical(question).decode()

    @property
    def tags(self) -> list[str]:
        return self.tag_text.split("|")[1:-1]

    @tags.setter
    def tags(self, tags: list[str]) -> None:
        self.tag_text = "|".join(["", *tags, ""]) if tags else ""

    @property
    def condition(self) -> Condition | None:
        if self.condition_event is None:
            return None
        return Condition(event=self.condition_event, outcome=self.condition_outcome)

    @condition.setter
    def condition(self, condition: Condition | None) -> None:
        self.condition_event = condition.event if condition else None
        self.condition_outcome = condition.outcome if condition else ""

    @property
    def deciding_event(self) -> "Event":
        """The one that its condition names."""
        named = self.tournament.events.only("tournament", "number", "title", "question_json")
        return named.get(number=self.condition_event or 0)

    @property
    def is_fixed(self) -> bool:
        return self.is_fixed_at(timezone.now())

    def is_fixed_at(self, moment: datetime) -> bool:
        """Whether it, or another event of its group, has opened."""
        if self.status_at(moment) is Status.SCHEDULED:
            return bool(self.tournament.events.opened_groups([self], moment))
        return self.is_published

    @property
    def can_be_a_condition(self) -> bool:
        possible = self.tournament.events.possible_conditions(self.tournament.terms)
        return possible.filter(pk=self.pk).exists()

    @property
    def can_gain_options(self) -> bool:
        is_unclosed = self.status in (Status.OPEN, Status.SCHEDULED)
        return self.kind == "multiple_choice" and is_unclosed and self.is_fixed

    @property
    def stored_result(self) -> StoredResult:
        return self.resolution, self.outcome, self.known_at

    @property
    def has_had_a_result(self) -> bool:
        """Even one that was taken back, since a draw may have used it."""
        return self.is_unsealed and self.settlements.exists()

    @property
    def scoring_ends(self) -> datetime | None:
        """Its first close, if it stays open past that for its price alone."""
        # Release 0.1.0 stored the first close under any terms.
        is_later = self.scheduled_close < self.closes_at
        is_cut = is_later and not self.tournament.terms.windows_can_grow
        return self.scheduled_close if is_cut else None

    def forecasters_in(self, submissions: Submissions) -> Ints:
        """A forecast that is for the price alone is no answer, and enters no draw."""
        ends = self.scoring_ends
        return submissions.before(microseconds(ends) if ends else None).forecasters

    @property
    def was_closed_early(self) -> bool:
        return self.closes_at < self.scheduled_close

    @property
    def blind_part(self) -> BlindPart | None:
        """A draft that is to open when it is published has none yet."""
        if self.opens_at is None:
            return None
        times = self.opens_at, self.scheduled_close, self.reveals_at
        return BlindPart.of(self.tournament.terms.blind_share, *times, imported=self.is_imported)

    @property
    def reveal(self) -> datetime | None:
        """When its blind part ends, which is at the close if that comes first."""
        blind = self.blind_part
        return min(moment_of(blind.ends), self.closes_at) if blind else None

    @property
    def is_blind(self) -> bool:
        """By this machine's clock, and so for words. What may be shown is for `visibility`."""
        return (reveal := self.reveal) is not None and timezone.now() < reveal

    def window(self, known_at: datetime | None = None) -> Window:
        """For scoring. With no `known_at`, the outcome is taken to come after the close."""
        assert self.opens_at
        return Window(
            opens=microseconds(self.opens_at),
            scheduled_close=microseconds(self.scheduled_close),
            closed=microseconds(self.closes_at),
            known=microseconds(known_at) if known_at else NEVER,
            blind=self.blind_part,
        )

    @property
    def status(self) -> Status:
        return self.status_at(timezone.now())

    def status_at(self, moment: datetime) -> Status:
        if not self.is_published or self.opens_at is None:
            return Status.DRAFT
        if self.resolution:
            return Status(self.resolution)
        if self.is_unsealed or moment >= self.closes_at:
            return Status.CLOSED
        return Status.OPEN if moment >= self.opens_at else Status.SCHEDULED

    def asks(self, entry: Entry) -> bool:
        """Whether the entry's forecast is wanted. Bandit mode may ask only the selected expert."""
        return self.asked_id == entry.pk or not entry.tournament.terms.asks_one_expert

    def asked_entries(self) -> "Entries":
        entries = self.tournament.entries.all()
        return (
            entries.filter(pk=self.asked_id or 0)
            if self.tournament.terms.asks_one_expert
            else entries
        )

    def get_absolute_url(self) -> str:
        return f"{self.tournament.get_absolute_url()}e/{self.number}/"


class Repetition(models.Model):
    """How an event was repeated, so that the next season can carry on."""

    class Every(models.TextChoices):
        WEEK = "week"
        MONTH = "month"

    event = models.OneToOneField(Event, models.CASCADE, related_name="repetition")
    every = models.CharField(max_length=10, choices=Every)
    copies = models.JSONField(default=list)
    """The event's number for each week or month after the first, or 0. Some may be deleted."""
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    zone = models.CharField(max_length=64)
    closes_at = models.DateTimeField()
    due_at = models.DateTimeField()
    """The first event's times as they were. Closing it early or late must not move the others."""


class FileZone(models.Model):
    """A zone in which an import into the tournament read times that named none."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="file_zones")
    name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "name"], name="file_zone")]


class Suggestions(models.QuerySet["Suggestion"]):
    def waiting(self) -> Self:
        return self.filter(state=Suggestion.State.WAITING)

    def waiting_first(self) -> Self:
        listed = self.select_related("author", "event__tournament")
        return listed.alias(waits=Q(state=Suggestion.State.WAITING)).order_by("-waits", "-pk")


class Suggestion(models.Model):
    """An expert's idea for an event."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        DECLINED = "declined"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="suggestions")
    author = models.ForeignKey(Expert, models.CASCADE, related_name="suggestions")
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    criteria = models.TextField(blank=True)
    suggested_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reply = models.TextField(blank=True)
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+")

    objects = Suggestions.as_manager()
