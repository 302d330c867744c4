from django.db import models

from tournament.arrays import FloatsField, IntsField
from tournament.leases import Leased
from tournament.tournaments.models import Tournament


class Estimates(Leased):
    """The figures that need a simulation. No request waits for them."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="estimates")
    results_version = models.IntegerField(default=-1)
    entry_count = models.IntegerField(default=-1)
    chances = FloatsField()
    errors = FloatsField()
    rank_ranges = IntsField()
    rank_history = IntsField()
    """These four are by entry number."""
    edge = models.FloatField(null=True)
    scored_events = models.PositiveIntegerField(default=0)
    regret = models.JSONField(null=True)
    losses_hash = models.CharField(max_length=64, blank=True)
    """Changes only when a comparison of the rules would."""
