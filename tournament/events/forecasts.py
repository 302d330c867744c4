"""Submitting forecasts, and reading them back as arrays."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.db import connection, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from forecasting import limits
from forecasting.crowd import median_forecast
from forecasting.errors import InvalidInput, NotAllowed, NotOpen, TruecastError
from forecasting.quantiles import cdf_from_quantiles
from forecasting.questions import Continuous
from forecasting.scoring import Submissions
from forecasting.units import Floats, microseconds
from tournament.events.models import Entry, Event, Forecast, Tournament
from tournament.events.visibility import visible_forecasts
from tournament.experts.models import Expert, Viewer
from tournament.storage import insert_rows, pack, unpack

LIVE_MARKET_QUORUM = 5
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
    if status in ("draft", "scheduled"):
        raise NotOpen("This event has not opened yet.")
    if status != "open" or tournament.copy_of:
        raise NotOpen(f"This event closed at {event.closes_at:%Y-%m-%d %H:%M:%S} UTC.")
    if tournament.terms.asks_one_expert and event.asked_id != entry.pk:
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


def askable_events(tournament: Tournament, entry: Entry) -> QuerySet[Event]:
    now = timezone.now()
    events = tournament.events.filter(
        is_published=True, is_counted=False, opens_at__lte=now, closes_at__gt=now
    )
    return events.filter(asked=entry) if tournament.terms.asks_one_expert else events


def standing_forecasts(viewer: Viewer, events: Iterable[Event]) -> dict[int, Forecast]:
    """The viewer's own latest forecast of each event, by the event's id."""
    if not isinstance(viewer, Expert):
        return {}
    return latest_forecasts(
        visible_forecasts(viewer).filter(entry__in=viewer.entries.all()), events
    )


def latest_forecasts(
    of_one_expert: QuerySet[Forecast], events: Iterable[Event]
) -> dict[int, Forecast]:
    given = of_one_expert.filter(event__in=[event.pk for event in events])
    # Grouping by entry too keeps SQLite from reading everyone's forecasts of these events.
    latest = given.values("entry", "event").annotate(last=Max("pk")).values("last")
    return {forecast.event_id: forecast for forecast in Forecast.objects.filter(pk__in=latest)}


def submissions_of(events: Sequence[Event]) -> dict[int, Submissions]:
    """Every forecast of each event, by the event's id. Sealed ones too: for actions, not views."""
    forecasts = Forecast.objects.filter(event__in=[event.pk for event in events]).order_by(
        "event", "pk"
    )
    rows = forecasts.values_list("event", "entry__number", "at", "values")
    columns = {
        event: list(zip(*given, strict=True)) for event, given in groupby(rows, itemgetter(0))
    }
    found = {}
    for event in events:
        _, entries, times, values = columns.get(event.pk, ((), (), (), ()))
        found[event.pk] = Submissions.sorted(
            np.array(entries, dtype=np.int64),
            np.array(times, dtype=np.int64),
            unpack(b"".join(values)).reshape(len(entries), event.question.width),
        )
    return found


def shown_crowds(tournament: Tournament, events: Collection[Event]) -> dict[int, Floats]:
    """By event id: the crowd of a counted event, or the live market's in whole percent."""
    crowds = {event.pk: crowd for event in events if (crowd := event.crowd_forecast) is not None}
    if tournament.terms.live_market:
        live = [event for event in events if not event.is_counted]
        for event, submissions in zip(live, submissions_of(live).values(), strict=True):
            latest = submissions.latest().values
            if len(latest) >= LIVE_MARKET_QUORUM:
                crowds[event.pk] = median_forecast(event.question, latest).round(2)
    return crowds
