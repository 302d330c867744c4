"""The tests' database is made by the migrations, and a new site's from the models."""

from django.apps import apps
from django.db import connection

MODELS = apps.get_models(include_auto_created=True)


def test_migrations_put_no_row_in_an_empty_database(db):
    own = [model for model in MODELS if model.__module__.startswith("tournament.")]
    assert [model for model in own if model._base_manager.exists()] == []


def test_migrations_leave_the_columns_that_the_models_have(db):
    with connection.cursor() as cursor:
        for model in MODELS:
            stored = connection.introspection.get_table_description(cursor, model._meta.db_table)
            fields = model._meta.local_concrete_fields
            assert {it.name: it.null_ok for it in stored} == {it.column: it.null for it in fields}
