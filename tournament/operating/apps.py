from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def _tune(connection: Any, **signal: Any) -> None:
    if connection.vendor == "postgresql":
        from tournament.operating.postgres import tune  # an embedded site never loads psycopg

        tune(connection)


class OperatingConfig(AppConfig):
    name = "tournament.operating"

    def ready(self) -> None:
        connection_created.connect(_tune)
