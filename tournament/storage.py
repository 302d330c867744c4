"""Reads and writes of many rows at once."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)
BATCH_ROWS = 500


def fetch_blobs(rows: models.QuerySet[Any, Any]) -> list[Any]:
    """For a `values_list` of large arrays, which PostgreSQL would otherwise send as hex."""
    if connection.vendor != "postgresql":
        return list(rows)
    from psycopg import Cursor  # an embedded site never loads it

    connection.ensure_connection()
    query, parameters = rows.query.sql_with_params()
    with connection.wrap_database_errors, Cursor(connection.connection) as cursor:
        return cursor.execute(query.encode(), parameters, binary=True).fetchall()


def save_fields(rows: Sequence[Row], *fields: str) -> None:
    """`bulk_update`, without its one CASE for each row and field."""
    if rows:
        type(rows[0])._default_manager.bulk_create(
            rows, BATCH_ROWS, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Inserts values that are ready for the database, ten times faster than model instances.

    Making the rows must run no query.
    """
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    placeholders = f"({', '.join(['%s'] * len(columns))})"
    remaining = iter(rows)
    with connection.cursor() as cursor:
        while batch := list(islice(remaining, BATCH_ROWS)):
            if len(batch) == BATCH_ROWS and connection.vendor == "postgresql":
                with (
                    connection.wrap_database_errors,
                    cursor.copy(f"COPY {table} FROM STDIN") as copy,
                ):
                    for row in chain(batch, remaining):
                        copy.write_row(row)
            else:
                statement = f"INSERT INTO {table} VALUES {', '.join([placeholders] * len(batch))}"
                cursor.execute(statement, [value for row in batch for value in row])
