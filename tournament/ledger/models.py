from datetime import datetime

from django.db import models

from forecasting.receipts.formats import read_record
from forecasting.receipts.records import Record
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
    version = models.PositiveSmallIntegerField(default=1)
    """Of the format that the line is in."""
    size = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, blank=True)
    """These two spare reading the line: its length in characters, and a result's status."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "seq"], name="one_chain")]
        indexes = [models.Index(fields=["tournament", "event_number"])]

    @property
    def written_at(self) -> datetime:
        return moment_of(self.at)

    @property
    def record(self) -> Record:
        return read_record(self.line.encode(), self.version)
