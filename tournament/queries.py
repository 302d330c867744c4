"""For the few queries that most requests run. The ORM takes longer to write one than to run it."""

from collections.abc import Callable, Iterable, Sequence, Sized
from functools import cached_property
from typing import Any, Generic, NamedTuple

from django.db import connection
from django.db.models import DEFERRED, QuerySet
from django.db.models.expressions import RawSQL

from tournament.storage import Row


def placeholders(values: Sized) -> str:
    """For `IN (...)`, which may not be empty."""
    return "NULL" + ", %s" * len(values)


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `__in`, where a hundred parameters would cost more than the query."""
    return RawSQL(", ".join(f"{pk:d}" for pk in ids) or "NULL", [])


def fetch_rows(query: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()


def partial_row(model: type[Row], columns: dict[str, Any]) -> Row:
    """As `only` would give it."""
    return model(*(columns.get(field.attname, DEFERRED) for field in model._meta.concrete_fields))


class _Argument(NamedTuple):
    place: int


class Prepared(Generic[Row]):
    """A query that the ORM writes once. `query_of` gets a stand-in for each argument.

    PostgreSQL also plans it once, so it must not read a table that a rush makes far larger.
    """

    def __init__(self, query_of: Callable[..., QuerySet[Row]]) -> None:
        self._query_of = query_of

    @cached_property
    def _compiled(self) -> tuple[Any, str, Sequence[Any], Any]:
        places = range(self._query_of.__code__.co_argcount)
        rows = self._query_of(*(RawSQL("%s", [_Argument(place)]) for place in places))
        compiler = rows.query.get_compiler(connection=connection)
        text, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        return compiler, text, parameters, converters

    def first(self, *arguments: object) -> Row | None:
        """A whole row, with its annotations. The arguments are ready for the database."""
        compiler, text, parameters, converters = self._compiled
        given = [arguments[it.place] if isinstance(it, _Argument) else it for it in parameters]
        rows = fetch_rows(self._statement(text, len(given)), given)
        for row in compiler.apply_converters(rows, converters):
            model, annotations = compiler.query.model, compiler.annotation_col_map
            found: Row = model.from_db(connection.alias, (), row[: len(row) - len(annotations)])
            vars(found).update({name: row[place] for name, place in annotations.items()})
            return found
        return None

    def _statement(self, text: str, width: int) -> str:
        connection.ensure_connection()
        planned, name = getattr(connection, "planned", None), f"truecast_{id(self)}"
        if planned is None:
            return text
        if self not in planned:
            numbered = text % tuple(f"${place + 1}" for place in range(width))
            with connection.wrap_database_errors:
                connection.connection.execute(f"PREPARE {name} AS {numbered}")
            planned.add(self)
        return f"EXECUTE {name}({', '.join(['%s'] * width)})"
