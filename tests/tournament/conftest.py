from datetime import UTC, datetime
from functools import partial

import pytest
import time_machine
from django.core.cache import caches

from tests.tournament.season import Season

START = datetime(2027, 1, 4, 9, tzinfo=UTC)


@pytest.fixture
def clock(db):
    for cache in caches.all():  # a test that commits leaves its entries behind
        cache.clear()
    with time_machine.travel(START, tick=False) as traveller:
        yield traveller


@pytest.fixture
def start(clock):
    return partial(Season, clock)


@pytest.fixture
def season(start):
    return start()
