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
