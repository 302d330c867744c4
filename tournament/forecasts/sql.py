"""For the few queries that are written by hand, because every save or Forecast page runs them."""

from collections.abc import Sequence, Sized
from datetime import UTC, datetime
from typing import Any

from django.db import connection
from django.db.models import DEFERRED

from tournament.storage import Row


def placeholders(values: Sized) -> str:
    """For `IN (...)`, which may not be empty."""
    return "NULL" + ", %s" * len(values)


def fetch_rows(query: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()


def partial_row(model: type[Row], columns: dict[str, Any]) -> Row:
    """As `only` would give it. Databases hold times in UTC, but SQLite does not say so."""
    values = (columns.get(field.attname, DEFERRED) for field in model._meta.concrete_fields)
    return model(*(it.replace(tzinfo=UTC) if isinstance(it, datetime) else it for it in values))
