import secrets
from datetime import datetime
from functools import cached_property, lru_cache

import msgspec
from django.db import models
from django.utils import timezone

from forecasting.publishing import QUORUM
from forecasting.receipts.canonical import canonical
from forecasting.receipts.records import NO_HASH
from forecasting.terms import Terms
from tournament.experts.models import Expert, Reader, new_code


def new_secret() -> bytes:
    return secrets.token_bytes(32)


_read_terms = lru_cache(256)(msgspec.json.Decoder(Terms).decode)

# Kinds of ledger record
_CHANGE_SCORES = {"terms", "admission", "exclusion", "merge", "resolution", "import", "final"}
_CHANGE_FIGURES = _CHANGE_SCORES | {"entries", "close", "draw"}


class Series(models.Model):
    """Tournaments that follow one another. Each is a season."""

    title = models.CharField(max_length=200)


class Tournament(models.Model):
    class Visibility(models.TextChoices):
        PUBLIC = "public", "Public: listed on the front page"
        UNLISTED = "unlisted", "Unlisted: anyone with the address can look"
        PRIVATE = "private", "Private: only its experts, viewers and organisers can look"

    class Admission(models.TextChoices):
        OPEN = "open", "Anyone who can see it"
        LINK = "link", "Anyone with the invite link"
        APPROVAL = "approval", "People ask, and an organiser approves"
        INVITE = "invite", "Personal invites only"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    description_html = models.TextField(blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    admission = models.CharField(max_length=10, choices=Admission)
    bots_can_win = models.BooleanField(default=False)
    open_discussion = models.BooleanField(default=False)
    """Whether experts may discuss an event in public while it is open."""
    takes_suggestions = models.BooleanField(default=False)
    requires_reasons = models.BooleanField(default=False)
    consenting = models.ManyToManyField(Expert, related_name="consented")
    """Those who have agreed, since reasons were last required, to share their private ones."""
    shown_places = models.PositiveIntegerField(null=True)
    """If set, only organisers see more of the standings than their own row and these top places."""
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="seasons")
    organisers = models.ManyToManyField(Expert, related_name="organised")
    viewers = models.ManyToManyField(Expert, related_name="viewed")
    join_code = models.CharField(max_length=32, default=new_code, unique=True)
    terms_json = models.TextField()
    is_bandit = models.BooleanField(default=False)
    is_live = models.BooleanField(default=False)
    has_blind_part = models.BooleanField(default=False)
    """These three are copies from the terms, for the sweeps that look for due draws and prices."""
    secret = models.BinaryField(default=new_secret)
    starts_at = models.DateTimeField(null=True)
    finalised_at = models.DateTimeField(null=True)
    eligibility_rule = models.PositiveSmallIntegerField(null=True)
    """The rule for who can win that it was finalised under. None is that of its final draw."""
    copy_of = models.TextField(blank=True)
    """For a read-only copy from another site's export, the slug that its ledger uses."""
    is_staged = models.BooleanField(default=False)
    """A large import is built in such a tournament. It is private, and has no members."""
    entry_count = models.PositiveIntegerField(default=0)
    event_count = models.PositiveIntegerField(default=0)
    """The highest event number given out, drafts included."""
    revision = models.PositiveIntegerField(default=0)
    """Rises with each change. Figures carry the one that they were worked out at."""
    scores_revision = models.PositiveIntegerField(default=0)
    """The last to change a loss or who holds a bankroll. Figures from before it are wrong."""
    figures_revision = models.PositiveIntegerField(default=0)
    """The last that a costly figure depends on. Those from before it are worked out afresh."""
    ledger_length = models.PositiveIntegerField(default=0)
    ledger_head = models.CharField(max_length=64, default=NO_HASH)
    ledger_version = models.PositiveSmallIntegerField(default=1)
    """The format of the ledger's newest record."""
    ledger_at = models.DateTimeField(default=timezone.now)

    @property
    def terms(self) -> Terms:
        return _read_terms(self.terms_json)

    def set_terms(self, terms: Terms) -> None:
        self.terms_json = canonical(terms).decode()
        self.is_bandit, self.is_live = terms.is_bandit, terms.live_market
        self.has_blind_part = bool(terms.blind_share)

    def revise(self, kinds: set[str]) -> None:
        """`writing` ends each change with this, and the kinds of record that it wrote."""
        self.revision += 1
        if kinds & _CHANGE_SCORES:
            self.scores_revision = self.revision
        if kinds & _CHANGE_FIGURES:
            self.figures_revision = self.revision

    @property
    def has_started(self) -> bool:
        return self.starts_at is not None and self.starts_at <= timezone.now()

    @property
    def is_over(self) -> bool:
        return bool(self.finalised_at or self.copy_of)

    @cached_property
    def expert_count(self) -> int:
        """Unlike `entry_count`, it leaves out applicants and those who were removed."""
        return self.entries.listed().count()

    @property
    def least_crowd(self) -> int:
        """The forecasters that a closed event needs for its price, median or spread to show.

        Where rows are hidden, a reader can take out the top few's forecasts, so those hide nobody.
        A lone expert's forecast is the official one, and shows anyway.
        """
        if self.shown_places is None or self.terms.asks_one_expert:
            return 1
        return self.shown_places + QUORUM

    def is_frozen_at(self, moment: datetime) -> bool:
        """Whether its terms can no longer change."""
        return self.is_over or (self.starts_at is not None and self.starts_at <= moment)

    def is_organised_by(self, reader: Reader) -> bool:
        return isinstance(reader, Expert) and self.organisers.filter(pk=reader.pk).exists()

    def get_absolute_url(self) -> str:
        return f"/t/{self.slug}/"


class Alias(models.Model):
    """A further name for a tournament, for bots that have one hard-coded."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="aliases")
    name = models.SlugField(unique=True)
