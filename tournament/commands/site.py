"""What the commands that use the database share."""

import sys

import django
from django.core import management
from django.db import OperationalError, connection

from forecasting.errors import InvalidInput

_MIGRATION_LOCK = 0x7472756563617374


def require_database() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise InvalidInput(f"The database cannot be reached: {error}") from None


def migrate() -> None:
    """Upgrading is starting the new version. Several may start at once, so they take turns."""
    require_database()
    is_shared = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        if is_shared:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        management.call_command("migrate", verbosity=0, skip_checks=True)
        management.call_command("createcachetable", verbosity=0)
        if is_shared:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])


def run_django_command(arguments: list[str], usage: str) -> None:
    django.setup()
    if arguments[0] not in management.get_commands():
        sys.exit(f"There is no command “{arguments[0]}”.\n\n{usage}")
    management.execute_from_command_line(["truecast", *arguments])
