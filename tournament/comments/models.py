from django.db import models
from django.db.models import Q

from tournament.events.models import Event
from tournament.experts.models import Expert


class Comment(models.Model):
    """Before the close, an expert's one sealed rationale. After it, discussion."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="comments")
    author = models.ForeignKey(Expert, models.CASCADE, related_name="comments")
    text = models.TextField()
    is_rationale = models.BooleanField()
    is_hidden = models.BooleanField(default=False)
    written_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["event", "author"],
                condition=Q(is_rationale=True),
                name="one_rationale_each",
            )
        ]
