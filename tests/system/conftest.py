import shutil

import pytest

from tests.support.browser import visitor as visitor
from tests.support.services import Postgres, Redis, postgres_programs
from tests.support.site import Site


@pytest.fixture
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed.")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed.")
    with Redis(tmp_path) as server:
        yield server


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "site") as embedded:
        yield embedded


@pytest.fixture
def production(tmp_path, postgres, redis):
    with Site(
        tmp_path / "production", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url
    ) as shared:
        yield shared
