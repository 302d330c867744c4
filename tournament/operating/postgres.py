"""What each new connection to PostgreSQL is told."""

from datetime import UTC, datetime
from typing import Any

from psycopg.abc import Buffer
from psycopg.adapt import Loader

# Losses and ledger records are large, and PostgreSQL's own way to compress them is the slower.
_PREFER_LZ4 = """
    SELECT set_config(name, 'lz4', false) FROM pg_settings
    WHERE name = 'default_toast_compression' AND source = 'default' AND 'lz4' = ANY(enumvals)
"""


class _TimeLoader(Loader):
    """Django's parses each time with a regular expression, which was half of reading an event."""

    timezone = UTC  # Django puts its own back unless this is the connection's

    def load(self, data: Buffer) -> datetime:
        return datetime.fromisoformat(str(data, "ascii")).astimezone(UTC)


def tune(database: Any) -> None:
    """`database.planned` is for the `Prepared` queries whose plans this connection holds.

    It is None behind a pooler, which lends its own connections in turn and gives no true pid.
    """
    connection = database.connection
    connection.adapters.register_loader("timestamptz", _TimeLoader)
    [(pid,)] = connection.execute(f"SELECT pg_backend_pid(); {_PREFER_LZ4}").fetchall()
    database.planned = set() if pid == connection.info.backend_pid else None
