from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from forecasting.units import WORST
from tournament.arrays import IntsField
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.tournaments.models import Tournament


class CloseSummary(models.Model):
    """What an event's close revealed."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="summary")
    forecasters = IntsField()
    """Those who answered it: see `Event.forecasters_in`."""
    forecasts = models.PositiveIntegerField()
    """How many there were, revisions included."""


def _is_undecided() -> Exists:
    """Whether the event that a result's condition names has no result itself."""
    deciding = Event.objects.filter(
        tournament=OuterRef("event__tournament"), number=OuterRef("event__condition_event")
    )
    return Exists(deciding.filter(resolution=""))


class Settlements(models.QuerySet["Settlement"]):
    def with_losses(self) -> Self:
        return self.filter(is_current=True, status=Status.RESOLVED)

    def scoring(self) -> Self:
        """The results whose losses count now."""
        return self.with_losses().filter(Q(event__condition_event=None) | ~_is_undecided())

    def waiting(self) -> Self:
        """Those of conditional events, which count only once the condition is met."""
        return self.with_losses().filter(_is_undecided(), event__condition_event__isnull=False)


class Settlement(models.Model):
    """One version of an event's result. Draws point at these by time, so none is ever changed."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="settlements")
    since = models.DateTimeField()
    status = models.CharField(max_length=10)
    losses = IntsField()
    """By entry number, with the uninformed loss first. Empty if nobody is scored."""
    is_current = models.BooleanField(default=True)

    objects = Settlements.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["event"], condition=Q(is_current=True), name="one_result"
            )
        ]

    def loss_of(self, entry: Entry) -> float:
        return int(self.losses[entry.number if entry.number < len(self.losses) else 0]) / WORST


class Scoreboard(models.Model):
    """Running totals by entry number, changed in the same transaction as each result."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="scoreboard")
    shared_loss = models.BigIntegerField(default=0)
    shared_events = models.IntegerField(default=0)
    """These two hold for every entry, also for one that joins later; the arrays add to them."""
    losses = IntsField()
    scored = IntsField()
    answered = IntsField()
    imported = IntsField()
    """Of the events that ran here, those that each entry answered through an organiser's file."""
