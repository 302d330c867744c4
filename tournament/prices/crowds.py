"""The crowd's forecast, where it may be shown."""

from collections.abc import Collection

from forecasting.crowd import median_forecast
from forecasting.units import Floats
from tournament.events.models import Event
from tournament.forecasts.reading import submissions_of
from tournament.tournaments.models import Tournament

LIVE_MARKET_QUORUM = 5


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
