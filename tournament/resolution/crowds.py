"""A closed event's median forecast, which is kept on the event."""

import numpy as np

from forecasting.crowd import median_of
from forecasting.scoring import Submissions
from forecasting.units import microseconds
from tournament.events.models import Event


def set_crowd(event: Event, submissions: Submissions) -> None:
    """Of the forecasts that came in time. The caller saves `crowd` and `forecaster_count`."""
    known = microseconds(event.known_at) if event.known_at else None
    latest = submissions.before(known).latest().values
    event.forecaster_count = len(latest)
    event.crowd = median_of(event.question, latest) if len(latest) else np.empty(0, np.int64)
