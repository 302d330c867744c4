from django.db import models
from django.utils import timezone

from tournament.experts.models import Expert


class Action(models.Model):
    tournament = models.ForeignKey(
        "tournaments.Tournament", models.CASCADE, null=True, related_name="actions"
    )
    """None for what concerns an account, a panel or the site."""
    actor = models.ForeignKey(Expert, models.SET_NULL, null=True, related_name="actions")
    """None for a command, a task, or an account since deleted."""
    what = models.TextField()
    """It names people by number only, so that it can outlive their accounts."""
    at = models.DateTimeField(default=timezone.now)
    first_seq = models.PositiveIntegerField(default=0)
    record_count = models.PositiveIntegerField(default=0)
    """These two say which records it wrote in the ledger."""
    differences = models.JSONField(default=list)
    """What it changed that no edit in the ledger shows: settings, drafts and tags."""

    @property
    def seqs(self) -> range:
        return range(self.first_seq, self.first_seq + self.record_count)
