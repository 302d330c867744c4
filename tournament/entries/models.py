from collections.abc import Iterable
from typing import Self

from django.db import models

from forecasting import limits
from tournament.experts.models import Expert, Viewer, new_code
from tournament.tournaments.models import Tournament


class Entries(models.QuerySet["Entry"]):
    def of(self, viewer: Viewer) -> "Entry | None":
        return self.filter(expert=viewer).first() if isinstance(viewer, Expert) else None

    def not_excluded(self) -> Self:
        return self.filter(excluded_at=None)

    def names(self, numbers: Iterable[int]) -> dict[int, str]:
        return dict(self.filter(number__in=numbers).values_list("number", "name"))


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

    objects = Entries.as_manager()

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
