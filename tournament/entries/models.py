from collections.abc import Iterable
from typing import Self

from django.db import models

from forecasting import limits
from forecasting.files.text import searchable
from forecasting.receipts.records import in_readers_language
from tournament.experts.models import Expert, Reader, new_code
from tournament.tournaments.models import Tournament

LABEL_CHARACTERS = 100
VALUE_CHARACTERS = 200
GONE = ("removed", "merged")
"""The exclusion codes of entries that are no longer listed."""


class Entries(models.QuerySet["Entry"]):
    def of(self, reader: Reader) -> "Entry | None":
        return self.filter(expert=reader).first() if isinstance(reader, Expert) else None

    def admitted(self) -> Self:
        return self.filter(is_waiting=False)

    def listed(self) -> Self:
        """Those that leaderboards show: no applicant, and none that was removed or merged away."""
        return self.admitted().exclude(exclusion_code__in=GONE)

    def not_excluded(self) -> Self:
        return self.admitted().filter(excluded_at=None)

    def with_access(self) -> Self:
        """Those whose experts can see the tournament, which may have turned private."""
        return self.filter(expert__isnull=False).exclude(
            is_waiting=True, tournament__visibility=Tournament.Visibility.PRIVATE
        )

    def claimable_with(self, address: str) -> Self:
        return self.unclaimed().filter(claim_address=address)

    def unclaimed(self) -> Self:
        return self.listed().filter(expert=None).exclude(claim_address="")

    def matching(self, search: str) -> Self:
        return self.filter(search_name__contains=searchable(search))

    def names(self, numbers: Iterable[int]) -> dict[int, str]:
        return dict(self.filter(number__in=numbers).values_list("number", "name"))


class Entry(models.Model):
    """An expert's place in a tournament. It outlives the account, so that receipts stay valid."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    number = models.PositiveIntegerField()
    expert = models.ForeignKey(Expert, models.SET_NULL, null=True, related_name="entries")
    removed_expert = models.ForeignKey(
        Expert, models.SET_NULL, null=True, related_name="removed_entries"
    )
    """Whose it was. Removal empties `expert`, so that no check of access can overlook it."""
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="merged_entries"
    )
    claim_address = models.EmailField(blank=True, db_default="", db_index=True)
    """Whoever confirms this address may take over the entry, which came from a file."""
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    search_name = models.TextField()
    """SQLite ignores case in ASCII only, and never accents, so searches use this copy."""
    is_bot = models.BooleanField(default=False)
    joined_at = models.DateTimeField()
    is_waiting = models.BooleanField(default=False, db_default=False)
    """An applicant's, which takes forecasts but is in no draw. A declined one waits for good."""
    admitted_at = models.DateTimeField(null=True)
    """None for an entry that never waited."""
    excluded_at = models.DateTimeField(null=True)
    exclusion_code = models.CharField(max_length=20, blank=True, default="", db_default="")
    """Empty where an organiser gave the reason."""
    exclusion_reason = models.TextField(blank=True)

    objects = Entries.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="entry_number"),
            models.UniqueConstraint(fields=["tournament", "expert"], name="one_entry_each"),
        ]

    @property
    def address(self) -> str:
        owner = self.expert or self.removed_expert
        return owner.email if owner else self.claim_address

    @property
    def shown_exclusion_reason(self) -> str:
        return in_readers_language(self.exclusion_reason)

    @property
    def was_removed(self) -> bool:
        return self.removed_expert_id is not None or self.exclusion_code in GONE


class EntrantFields(models.QuerySet["EntrantField"]):
    def named(self, label: str) -> "EntrantField | None":
        return next((it for it in self if it.label.casefold() == label.casefold()), None)


class EntrantField(models.Model):
    """Something that organisers keep about each entrant, such as a student number or a team."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrant_fields")
    label = models.CharField(max_length=LABEL_CHARACTERS)
    is_public = models.BooleanField(default=False)
    is_asked = models.BooleanField(default=False)
    """Whether people must answer it to join."""
    choices = models.JSONField(default=list)
    """What they may answer. Empty for any text."""

    objects = EntrantFields.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "label"], name="one_field_each")
        ]

    def by_entry(self) -> dict[int, str]:
        return dict(self.field_values.values_list("entry__number", "value"))


class FieldValue(models.Model):
    field = models.ForeignKey(
        EntrantField, models.CASCADE, related_name="field_values", db_index=False
    )
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="field_values")
    value = models.CharField(max_length=VALUE_CHARACTERS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["field", "entry"], name="one_value_each")]


class Invites(models.QuerySet["Invite"]):
    def unused(self) -> Self:
        return self.filter(used_at=None)

    def on_roster(self) -> Self:
        return self.exclude(entry=None, used_at__isnull=False)


class Invite(models.Model):
    """One person's row on the roster, with the link that lets them in."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="invites")
    name = models.CharField(max_length=VALUE_CHARACTERS, blank=True, default="", db_default="")
    email = models.EmailField(blank=True, db_index=True)
    """With none, the link works for any account."""
    code = models.CharField(max_length=32, default=new_code, unique=True)
    answers = models.JSONField(default=dict)
    """The roster's entrant fields by label. The entry gets a copy."""
    entry = models.OneToOneField(Entry, models.SET_NULL, null=True, related_name="invite")
    is_proven = models.BooleanField(default=False, db_default=False)
    """The link or an organiser tied the row to its entry, and not an address alone."""
    used_at = models.DateTimeField(null=True)
    used_by = models.ForeignKey(Expert, models.CASCADE, null=True, related_name="+")
    """So that the address goes with the account, even if that has changed it since."""

    objects = Invites.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "email"],
                condition=~models.Q(email=""),
                name="one_invite_each",
            )
        ]

    def is_for(self, reader: Reader) -> bool:
        return isinstance(reader, Expert) and self.email in ("", reader.email)

    def get_absolute_url(self) -> str:
        return f"/invite/{self.code}/"


class JoinRequests(models.QuerySet["JoinRequest"]):
    def waiting(self) -> Self:
        return self.filter(declined_at=None)

    def declined(self) -> Self:
        return self.exclude(declined_at=None)


class JoinRequest(models.Model):
    """Approval deletes it. A declined one stays, so that it cannot be sent again."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="join_requests")
    expert = models.ForeignKey(Expert, models.CASCADE, related_name="join_requests")
    answers = models.JSONField(default=dict)
    """The applicant's entrant fields by label, until approval."""
    declined_at = models.DateTimeField(null=True)
    entry = models.OneToOneField(Entry, models.SET_NULL, null=True, related_name="declined_request")
    """A declined applicant's, set aside in case they are let in after all."""

    objects = JoinRequests.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "expert"], name="one_request_each")
        ]


class FormerOrganiser(models.Model):
    """Someone who stepped down, and may have written the events."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="former_organisers")
    expert = models.ForeignKey(Expert, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "expert"], name="one_former_each")
        ]
