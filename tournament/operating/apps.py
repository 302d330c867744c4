from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created

# Losses and ledger records are large, and PostgreSQL's own way to compress them is the slower.
_PREFER_LZ4 = """
    SELECT set_config(name, 'lz4', false) FROM pg_settings
    WHERE name = 'default_toast_compression' AND source = 'default' AND 'lz4' = ANY(enumvals)
"""


def _tune(connection: Any, **signal: Any) -> None:
    if connection.vendor == "postgresql":
        connection.connection.execute(_PREFER_LZ4)


class OperatingConfig(AppConfig):
    name = "tournament.operating"

    def ready(self) -> None:
        connection_created.connect(_tune)
