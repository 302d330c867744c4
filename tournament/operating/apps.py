from datetime import datetime
from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def _time_in_utc(stored: bytes) -> datetime:
    """Django would read it with no zone and then add one, which takes three times as long."""
    return datetime.fromisoformat(f"{stored.decode()}Z")


def _tune(connection: Any, **signal: Any) -> None:
    if connection.vendor == "postgresql":
        from tournament.operating.postgres import tune  # an embedded site never loads psycopg

        tune(connection)
    else:
        connection.Database.register_converter("datetime", _time_in_utc)


class OperatingConfig(AppConfig):
    name = "tournament.operating"

    def ready(self) -> None:
        connection_created.connect(_tune)
