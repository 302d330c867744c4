import secrets
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache

import msgspec
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from forecasting import limits
from forecasting.questions import Question
from forecasting.receipts.records import NO_HASH
from forecasting.terms import Terms
from forecasting.units import CERTAIN, Floats, moment_of
from tournament.experts.models import Expert, new_code
from tournament.storage import unpack


def new_secret() -> bytes:
    return secrets.token_bytes(32)


_read_terms = lru_cache(256)(msgspec.json.Decoder(Terms).decode)
read_question: Callable[[str], Question] = lru_cache(1024)(msgspec.json.Decoder(Question).decode)


class Tournament(models.Model):
    class Visibility(models.TextChoices):
        PUBLIC = "public", "Public: listed on the front page"
        UNLISTED = "unlisted", "Unlisted: anyone with the address can look"
        PRIVATE = "private", "Private: only its experts and organisers can look"

    class Admission(models.TextChoices):
        OPEN = "open", "Anyone who can see it"
        LINK = "link", "Anyone with the invite link"
        APPROVAL = "approval", "People ask, and an organiser approves"
        INVITE = "invite", "Personal invites only"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    admission = models.CharField(max_length=10, choices=Admission)
    bots_can_win = models.BooleanField(default=False)
    organisers = models.ManyToManyField(Expert, related_name="organised")
    join_code = models.CharField(max_length=32, default=new_code, unique=True)
    terms_json = models.TextField()
    is_bandit = models.BooleanField(default=False)
    """A copy from the terms, for the sweep that looks for due draws."""
    secret = models.BinaryField(default=new_secret)
    starts_at = models.DateTimeField(null=True)
    finalised_at = models.DateTimeField(null=True)
    copy_of = models.TextField(blank=True)
    """For a read-only copy from another site's export, the slug that its ledger uses."""
    entry_count = models.PositiveIntegerField(default=0)
    event_count = models.PositiveIntegerField(default=0)
    """The highest event number given out, drafts included."""
    results_version = models.PositiveIntegerField(default=0)
    """Rises with each resolution, exclusion and draw."""
    revision = models.PositiveIntegerField(default=0)
    """Rises with any change to what the standings show."""
    ledger_length = models.PositiveIntegerField(default=0)
    ledger_head = models.CharField(max_length=64, default=NO_HASH)
    ledger_at = models.DateTimeField(default=timezone.now)

    @property
    def terms(self) -> Terms:
        return _read_terms(self.terms_json)

    @property
    def edition(self) -> str:
        """A key for caching what the standings show."""
        return f"{self.ledger_head}/{self.revision}"

    @property
    def has_started(self) -> bool:
        return self.starts_at is not None and self.starts_at <= timezone.now()

    @property
    def is_over(self) -> bool:
        return bool(self.finalised_at or self.copy_of)

    def get_absolute_url(self) -> str:
        return f"/t/{self.slug}/"


class Alias(models.Model):
    """A further name for a tournament, for bots that have one hard-coded."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="aliases")
    name = models.SlugField(unique=True)


class Entry(models.Model):
    """An expert's place in a tournament. It outlives the account, so that receipts stay valid."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    number = models.PositiveIntegerField()
    expert = models.ForeignKey(Expert, models.SET_NULL, null=True, related_name="entries")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    search_name = models.TextField()
    """SQLite ignores case in ASCII only, so searches use this folded copy."""
    is_bot = models.BooleanField(default=False)
    joined_at = models.DateTimeField()
    excluded_at = models.DateTimeField(null=True)
    exclusion_reason = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="entry_number"),
            models.UniqueConstraint(fields=["tournament", "expert"], name="one_entry_each"),
        ]


class Invite(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="invites")
    email = models.EmailField()
    code = models.CharField(max_length=32, default=new_code, unique=True)
    used_at = models.DateTimeField(null=True)
    is_mailed = models.BooleanField(default=False, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "email"], name="one_invite_each")
        ]


class JoinRequest(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="join_requests")
    expert = models.ForeignKey(Expert, models.CASCADE, related_name="join_requests")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "expert"], name="one_request_each")
        ]


class Event(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="events")
    number = models.PositiveIntegerField()
    key = models.TextField(blank=True)
    """Its name in the file that it came from."""
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    description = models.TextField(blank=True)
    criteria = models.TextField(blank=True)
    unit = models.CharField(max_length=40, blank=True)
    tag_text = models.TextField(blank=True)
    """Tags between bars, as in `|sport|europe|`, so that one can be matched whole."""
    search_text = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    question_json = models.TextField()
    group = models.CharField(max_length=100, blank=True)
    opens_at = models.DateTimeField(null=True)
    """None in a draft that is to open when it is published."""
    scheduled_close = models.DateTimeField()
    closes_at = models.DateTimeField()
    due_at = models.DateTimeField()
    secret = models.BinaryField(default=new_secret)
    is_published = models.BooleanField(default=False)
    is_imported = models.BooleanField(default=False)
    is_counted = models.BooleanField(default=False)
    """Its forecasts are in the ledger, and no more can come."""
    is_drawn = models.BooleanField(default=False)
    is_mailed = models.BooleanField(default=False)
    asked = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    """In bandit mode, who was selected. Secret until the close."""
    forecaster_count = models.PositiveIntegerField(default=0)
    crowd = models.BinaryField(default=b"")
    resolution = models.CharField(max_length=10, blank=True)
    """Empty, `resolved`, `void` or `annulled`."""
    outcome = models.TextField(blank=True)
    known_at = models.DateTimeField(null=True)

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
            models.Index(fields=["closes_at"], condition=Q(is_drawn=False), name="undrawn_events"),
            models.Index(
                fields=["closes_at"], condition=Q(is_counted=False), name="uncounted_events"
            ),
            models.Index(
                fields=["resolution"], condition=Q(is_mailed=False), name="unmailed_events"
            ),
        ]

    @property
    def question(self) -> Question:
        return read_question(self.question_json)

    @property
    def tags(self) -> list[str]:
        return self.tag_text.split("|")[1:-1]

    @property
    def crowd_forecast(self) -> Floats | None:
        return unpack(self.crowd) / CERTAIN if self.crowd else None

    @property
    def status(self) -> str:
        return self.status_at(timezone.now())

    def status_at(self, moment: datetime) -> str:
        """Follows from the clock, so a page is right even when a worker is late."""
        if not self.is_published or self.opens_at is None:
            return "draft"
        if self.resolution:
            return self.resolution
        if self.is_counted or moment >= self.closes_at:
            return "closed"
        return "open" if moment >= self.opens_at else "scheduled"

    def get_absolute_url(self) -> str:
        return f"{self.tournament.get_absolute_url()}e/{self.number}/"


class Forecast(models.Model):
    """Append-only. Read it through `visibility.visible_forecasts`."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="forecasts")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="forecasts", db_index=False)
    at = models.BigIntegerField()
    """In microseconds."""
    values = models.BinaryField()
    quantiles = models.TextField(blank=True, db_default="")
    """The values that a person typed for a numeric or date event, joined by bars."""

    class Meta:
        indexes = [models.Index(fields=["entry", "event"])]

    @property
    def submitted_at(self) -> datetime:
        return moment_of(self.at)

    @property
    def probabilities(self) -> Floats:
        return unpack(self.values) / CERTAIN


class Comment(models.Model):
    """Before the close, an expert's one sealed rationale. After it, discussion."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="comments")
    author = models.ForeignKey(Expert, models.CASCADE, related_name="comments")
    text = models.TextField()
    is_rationale = models.BooleanField()
    is_hidden = models.BooleanField(default=False)
    written_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["event", "author"],
                condition=Q(is_rationale=True),
                name="one_rationale_each",
            )
        ]


class Count(models.Model):
    """What an event's close revealed."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="count")
    forecasters = models.BinaryField()
    forecasts = models.PositiveIntegerField()
    """How many there were, revisions included."""
    history_times = models.BinaryField()
    history = models.BinaryField()
    """The crowd's forecast at each of those times."""
    spread = models.BinaryField()
    """A histogram of the forecasts."""


class Settlement(models.Model):
    """One version of an event's result. Draws point at these by time, so none is ever changed."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="settlements")
    since = models.DateTimeField()
    status = models.CharField(max_length=10)
    losses = models.BinaryField()
    """By entry number, with the uninformed loss first. Empty if nobody is scored."""
    is_current = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["event"], condition=Q(is_current=True), name="one_result"
            )
        ]


class Scoreboard(models.Model):
    """Running totals by entry number, changed in the same transaction as each result."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="scoreboard")
    shared_loss = models.BigIntegerField(default=0)
    shared_events = models.IntegerField(default=0)
    """These two hold for every entry, also for one that joins later; the arrays add to them."""
    losses = models.BinaryField(default=b"")
    scored = models.BinaryField(default=b"")
    answered = models.BinaryField(default=b"")


class LedgerRecord(models.Model):
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="ledger", db_index=False
    )
    seq = models.PositiveIntegerField()
    kind = models.CharField(max_length=12)
    event_number = models.PositiveIntegerField(null=True)
    at = models.BigIntegerField()
    hash = models.CharField(max_length=64)
    line = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "seq"], name="one_chain")]
        indexes = [models.Index(fields=["tournament", "event_number"])]

    @property
    def written_at(self) -> datetime:
        return moment_of(self.at)
