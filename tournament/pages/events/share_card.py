"""What a link to an event shows elsewhere. The title is in the text, which takes any script."""

import io

import numpy as np
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, ngettext

from forecasting.questions import Binary
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.pages.forecast_text import headline, outcome_words
from tournament.pages.formatting import count, time_left
from tournament.prices.quotes import Quote

_WIDTH, _HEIGHT, _MARGIN = 1200, 630, 80
_GROUND, _FILL, _LINE = "#0b6e6a", "#1b7f7a", "#ffffff"
_NO_TREND = 0.15 + 0.7 * np.exp(-(np.linspace(-3, 3, 80) ** 2) / 2)
"""The logo's bell, for an event whose forecasts are sealed."""


def summary_of(event: Event, quote: Quote | None) -> str:
    parts = []
    if event.status is Status.RESOLVED:
        outcome = outcome_words(event.outcome, event)
        parts.append(gettext("Resolved: %(outcome)s") % {"outcome": outcome})
    if quote:
        crowd = ngettext(
            "The crowd: %(forecast)s, from %(shown)s forecaster",
            "The crowd: %(forecast)s, from %(shown)s forecasters",
            quote.forecasters,
        )
        forecast = headline(quote.price, event)
        parts.append(crowd % {"forecast": forecast, "shown": count(quote.forecasters)})
    if event.status is Status.OPEN:
        parts.append(gettext("Closes in %(time_left)s") % {"time_left": time_left(event.closes_at)})
    return " · ".join([*parts, event.tournament.title])


@translation.override(settings.LANGUAGE_CODE)
def picture_of(quote: Quote | None) -> bytes:
    """It has no words, and is the same in every language: other sites keep it and pass it on."""
    from PIL import Image, ImageDraw, ImageFont  # few requests need it

    image = Image.new("RGB", (_WIDTH, _HEIGHT), _GROUND)
    pen = ImageDraw.Draw(image)
    trend = quote.trend if quote and quote.trend.size > 1 else _NO_TREND
    heights = (trend - trend.min()) / max(np.ptp(trend), 0.1)
    xs, ys = np.linspace(0, _WIDTH, len(trend)), _HEIGHT - _MARGIN - heights * _HEIGHT * 0.4
    line = list(zip(xs.tolist(), ys.tolist(), strict=True))
    pen.polygon([(0, _HEIGHT), *line, (_WIDTH, _HEIGHT)], _FILL)
    pen.line(line, _LINE, 8, "curve")
    if quote and isinstance(quote.event.question, Binary):
        price = headline(quote.price, quote.event)
        pen.text((_MARGIN, _MARGIN / 2), price, _LINE, ImageFont.load_default(200))
    image.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()
