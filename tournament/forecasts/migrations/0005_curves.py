"""Closed events stay on the grid that scored them. Open ones are scored by the stated curve."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

import msgspec
from django.apps.registry import Apps
from django.db import migrations

from forecasting import curves
from forecasting.errors import InvalidInput
from forecasting.questions import CDF_POINTS, Date, Numeric

_BATCH = 500


def respelled(question: Numeric | Date, text: str) -> str:
    """Version 1 took whatever Python reads, such as 1_0 and 2027-W10-3."""
    with suppress(InvalidInput, ArithmeticError, ValueError):
        value = date.fromisoformat(text) if isinstance(question, Date) else Decimal(text)
        return question.outcome(str(value))
    return text


def convert(apps: Apps, editor: object) -> None:
    events = apps.get_model("events", "Event").objects.filter(kind__in=["numeric", "date"])
    for pk in list(events.values_list("pk", flat=True)):
        event = events.only("question_json", "outcome", "is_counted").get(pk=pk)
        old = msgspec.json.decode(event.question_json, type=Numeric | Date)
        question = type(old)(
            respelled(old, old.low), respelled(old, old.high), old.log, event.is_counted
        )
        events.filter(pk=pk).update(
            question_json=msgspec.json.encode(question).decode(),
            outcome=respelled(question, event.outcome),
        )
        if not event.is_counted:
            convert_forecasts(apps.get_model("forecasts", "Forecast").objects, pk, question)


def convert_forecasts(forecasts: Any, event: int, question: Numeric | Date) -> None:
    ids = list(forecasts.filter(event=event).values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        for forecast in forecasts.filter(pk__in=ids[start : start + _BATCH]):
            if len(forecast.values) == CDF_POINTS:
                values = curves.from_points(forecast.values[None])[0]
                typed = [respelled(question, text) for text in forecast.typed.split("|")]
                with suppress(InvalidInput):  # it was sent as 201 points
                    values = question.from_quantiles(typed)
                forecasts.filter(pk=forecast.pk).update(values=values, typed="|".join(typed))


class Migration(migrations.Migration):
    dependencies = [("forecasts", "0004_event_index")]

    operations = [migrations.RunPython(convert)]
