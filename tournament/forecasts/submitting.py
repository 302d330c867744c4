"""Saving forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed, NotOpen, TruecastError
from forecasting.quantiles import cdf_from_quantiles
from forecasting.questions import Continuous
from forecasting.units import Floats, microseconds
from tournament.arrays import pack
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.forecasts.models import Forecast
from tournament.storage import insert_rows
from tournament.tournaments.models import Tournament

COLUMNS = ("event_id", "entry_id", "at", "values", "quantiles")


@dataclass(frozen=True)
class Offer:
    """A forecast as someone sent it, not yet checked."""

    event: int
    """The event's number."""
    probabilities: Sequence[float] | dict[str, float] = ()
    """In the order of the options, or by option."""
    quantiles: Sequence[str] = ()


class OffersRefused(InvalidInput):
    def __init__(self, refusals: dict[int, TruecastError]) -> None:
        super().__init__(" ".join(f"Event {number}: {why}" for number, why in refusals.items()))
        self.refusals = refusals


def submit(
    tournament: Tournament, entry: Entry, offers: Sequence[Offer], *, all_or_nothing: bool = True
) -> tuple[datetime, dict[int, TruecastError]]:
    """Stores the forecasts. Returns their time, and why any event refused its own."""
    if len(offers) > limits.FORECASTS_PER_REQUEST:
        raise InvalidInput(f"Send at most {limits.FORECASTS_PER_REQUEST:,} forecasts at a time.")
    rows: list[tuple[object, ...]] = []
    refusals: dict[int, TruecastError] = {}
    with transaction.atomic():
        # Counting takes the same locks, so a forecast and its event's close exclude each other.
        events = _locked_events(tournament, [offer.event for offer in offers])
        now = timezone.now()
        for offer in offers:
            try:
                event = events.get(offer.event)
                if event is None or not event.is_published:
                    raise InvalidInput("There is no such event.")
                check_may_forecast(tournament, entry, event, now)
                values = pack(event.question.forecasts(np.array([_probabilities(event, offer)])))
                rows.append(
                    (event.pk, entry.pk, microseconds(now), values, "|".join(offer.quantiles))
                )
            except TruecastError as refusal:
                refusals[offer.event] = refusal
        if refusals and all_or_nothing:
            raise OffersRefused(refusals)
        insert_rows(Forecast, COLUMNS, rows)
    return now, refusals


def _locked_events(tournament: Tournament, numbers: list[int]) -> dict[int, Event]:
    """By number. Written by hand, because the ORM takes a fifth of a forecast's time over it."""
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    query = f"""
        SELECT id, number, question_json, is_published, is_counted, opens_at, closes_at,
            resolution, asked_id
        FROM events_event WHERE tournament_id = %s AND number IN (NULL{", %s" * len(numbers)})
        ORDER BY id {lock}
    """
    return {event.number: event for event in Event.objects.raw(query, [tournament.pk, *numbers])}


def check_may_forecast(tournament: Tournament, entry: Entry, event: Event, now: datetime) -> None:
    status = event.status_at(now)
    if not status.has_opened:
        raise NotOpen("This event has not opened yet.")
    if status is not Status.OPEN or tournament.copy_of:
        raise NotOpen(f"This event closed at {event.closes_at:%Y-%m-%d %H:%M:%S} UTC.")
    if not event.asks(entry):
        raise NotAllowed("Only the selected expert is asked about this event.")


def _probabilities(event: Event, offer: Offer) -> Sequence[float] | Floats:
    question = event.question
    if offer.quantiles:
        if not isinstance(question, Continuous):
            raise InvalidInput("Only a numeric or date event takes quantiles.")
        return cdf_from_quantiles(question, offer.quantiles)
    if isinstance(offer.probabilities, dict):
        options = getattr(question, "options", ())
        if not options or offer.probabilities.keys() != set(options):
            raise InvalidInput(
                f"Give one probability for each option: {', '.join(options) or 'none'}."
            )
        return [offer.probabilities[option] for option in options]
    return offer.probabilities
