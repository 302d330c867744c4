from django.db import models
from django.db.models import Q
from django.utils import timezone

from tournament.experts.models import Expert
from tournament.leases import Leased


class Notice(Leased):
    """A mail in the outbox. Its key says what it is about, so nothing is written twice."""

    expert = models.ForeignKey(Expert, models.CASCADE, null=True, related_name="notices")
    address = models.EmailField()
    key = models.CharField(max_length=100)
    subject = models.TextField()
    body = models.TextField()
    written_at = models.DateTimeField(default=timezone.now)
    is_done = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["address", "key"], name="one_notice_each")]
        indexes = [models.Index(fields=["id"], condition=Q(is_done=False), name="unsent_notices")]
