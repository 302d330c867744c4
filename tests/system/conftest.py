import shutil
import subprocess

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


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """Migrating takes seconds, so most embedded sites start from a copy of an empty database."""
    with Site(tmp_path_factory.mktemp("empty")) as empty:
        empty.run("migrate")

    def with_tables(site, folder="data"):
        (site.folder / folder).mkdir(mode=0o700, parents=True)
        shutil.copy(empty.folder / "data/truecast.sqlite3", site.folder / folder)
        return site

    return with_tables


@pytest.fixture(scope="session")
def postgres_tables(tmp_path_factory):
    """The same for PostgreSQL, as SQL."""
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed.")
    with Postgres() as server:
        url = server.new_database()
        Site(tmp_path_factory.mktemp("empty"), DATABASE_URL=url).run("migrate")
        return subprocess.check_output([postgres_programs() / "pg_dump", url])


@pytest.fixture
def new_site(tmp_path):
    with Site(tmp_path / "site") as embedded:
        yield embedded


@pytest.fixture
def site(new_site, migrated):
    return migrated(new_site)


@pytest.fixture
def production(tmp_path, postgres, postgres_tables, redis):
    url = postgres.new_database()
    load = [postgres_programs() / "psql", "--set=ON_ERROR_STOP=1", url]
    subprocess.run(load, input=postgres_tables, check=True, capture_output=True)
    with Site(tmp_path / "production", DATABASE_URL=url, REDIS_URL=redis.url) as shared:
        yield shared
