from datetime import datetime

from django.db import models

from forecasting.units import moment_of
from tournament.tournaments.models import Tournament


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
