from datetime import UTC, datetime

import pytest
from django.db import connection
from django.db.models import F

from tournament.queries import Prepared
from tournament.tournaments.models import Tournament

NAMED = Prepared(
    lambda title, slug: (
        Tournament.objects.filter(slug=slug, is_staged=False)
        .exclude(title=title)
        .annotate(since=F("ledger_at"))
    )
)


def fields_of(row):
    return {it.attname: it.value_to_string(row) for it in row._meta.concrete_fields}


def test_it_gives_the_row_that_the_orm_gives(season):
    found, stored = NAMED.first("Another", "cup"), Tournament.objects.get()
    assert fields_of(found) == fields_of(stored)
    assert found.since == stored.ledger_at


@pytest.mark.parametrize("slug", ["", "%s", "$1", "cup' OR ''='"])
def test_an_argument_stays_text(season, slug):
    assert NAMED.first("Another", slug) is None


def test_it_sees_a_change_at_once(season):
    assert NAMED.first("Another", "cup")
    Tournament.objects.update(title="Another")
    assert NAMED.first("Another", "cup") is None


@pytest.mark.parametrize("moment", [(1001, 1, 1), (2027, 3, 14, 2, 30, 0, 120), (8999, 12, 31)])
def test_a_time_is_read_back_exactly_and_in_utc(season, moment):
    Tournament.objects.update(ledger_at=datetime(*moment, tzinfo=UTC))
    if connection.vendor == "postgresql":  # as a pooler may leave it
        connection.cursor().execute("SET LOCAL TIME ZONE 'Asia/Kolkata'")
    read = Tournament.objects.get().ledger_at
    assert (read, read.tzinfo) == (datetime(*moment, tzinfo=UTC), UTC)
