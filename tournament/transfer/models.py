from django.db import models

from tournament.leases import Leased
from tournament.tournaments.models import Tournament


class Import(Leased):
    """Uploaded files, on their way through a preview into a tournament."""

    class Kind(models.TextChoices):
        CONTEST = "contest", "Events, or a past contest with its forecasts"
        OUTCOMES = "outcomes", "Outcomes"
        ROSTER = "roster", "A roster of addresses to invite"

    class State(models.TextChoices):
        READING = "reading"
        PREVIEW = "preview"
        STORING = "storing"
        DONE = "done"
        FAILED = "failed"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="imports")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.READING, db_index=True)
    main_name = models.TextField(blank=True)
    main_data = models.BinaryField(default=b"")
    forecasts_name = models.TextField(blank=True)
    forecasts_data = models.BinaryField(default=b"")
    layout = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
