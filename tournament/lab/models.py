from django.db import models

from tournament.machinery.leases import Leased
from tournament.tournaments.figures import StoredFigures
from tournament.tournaments.models import Tournament


class StoredAdvice(Leased):
    experts = models.PositiveIntegerField()
    events = models.PositiveIntegerField()
    advice = models.JSONField(null=True)
    """The figures of `simulate_rules`. Each reader gets the words in their own language."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["experts", "events"], name="one_advice_each")
        ]


class Comparison(StoredFigures):
    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="comparison")
    regrets = models.JSONField(default=dict)
    """By rule: its regret when replayed on the tournament's losses, and the standard error."""
