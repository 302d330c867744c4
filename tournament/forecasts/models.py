from collections.abc import Iterable
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Max

from forecasting.units import CERTAIN, Floats, moment_of
from tournament.arrays import IntsField
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.experts.models import Expert, Viewer


class Forecasts(models.QuerySet["Forecast"]):
    def revealed(self) -> Self:
        return self.filter(event__is_counted=True)

    def by(self, viewer: Viewer) -> Self:
        is_known = isinstance(viewer, Expert)
        return (
            self.filter(entry__in=Entry.objects.filter(expert=viewer.pk))
            if is_known
            else self.none()
        )

    def latest_of(self, events: Iterable[Event]) -> dict[int, "Forecast"]:
        """Of one expert's forecasts, the latest of each event, by the event's id."""
        given = self.filter(event__in=[event.pk for event in events])
        # Grouping by entry too keeps SQLite from reading everyone's forecasts of these events.
        latest = given.values("entry", "event").annotate(last=Max("pk")).values("last")
        return {forecast.event_id: forecast for forecast in Forecast.objects.filter(pk__in=latest)}


class Forecast(models.Model):
    """Append-only. Read it through `visibility.visible_forecasts`."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="forecasts")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="forecasts", db_index=False)
    at = models.BigIntegerField()
    """In microseconds."""
    values = IntsField()
    quantiles = models.TextField(blank=True, db_default="")
    """The values that a person typed for a numeric or date event, joined by bars."""

    objects = Forecasts.as_manager()

    class Meta:
        indexes = [models.Index(fields=["entry", "event"])]

    @property
    def submitted_at(self) -> datetime:
        return moment_of(self.at)

    @property
    def probabilities(self) -> Floats:
        return self.values / CERTAIN
