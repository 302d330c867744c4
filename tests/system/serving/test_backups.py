"""Backups of the demo, which has rows of nearly every kind, taken while it runs."""

import gzip
import json
from collections import defaultdict

import pytest

from tests.support.site import Site

_SECOND_FACTOR = """
from allauth.mfa.totp.internal.auth import TOTP
TOTP.activate(Expert.objects.first(), "ABCD")
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory, migrated):
    with migrated(Site(tmp_path_factory.mktemp("demo")), "data/demo") as site:
        web = site.serve("--demo")
        site.environment["TRUECAST_DATA_DIR"] += "/demo"
        site.run("shell", "-c", _SECOND_FACTOR)
        site.backup = site.folder / "demo.gz"
        site.run("backup", site.backup)
        web.kill()
        yield site


def rows_in(backup):
    """By model. Second factors are in the clear there, so each site's own key is tested too."""
    rows = defaultdict(list)
    for part in map(json.loads, gzip.decompress(backup.read_bytes()).splitlines()[1:-1]):
        rows[part["model"]] += [dict(zip(part["columns"], it, strict=True)) for it in part["rows"]]
    return rows


def test_only_its_owner_can_read_a_backup(demo):
    assert demo.backup.stat().st_mode & 0o077 == 0


def test_a_site_with_data_refuses_a_restore(demo):
    assert "already holds data" in demo.run("restore", demo.backup, check=False)


def test_a_backup_that_is_cut_short_restores_nothing(demo, new_site):
    (new_site.folder / "cut.gz").write_bytes(demo.backup.read_bytes()[:20_000])
    refusal = new_site.run("restore", "cut.gz", check=False)
    assert "cut.gz is not a whole Truecast backup" in refusal
    assert "ended before the end-of-stream marker" in refusal
    assert "Nothing was restored" in refusal
    assert "Wrote 0 rows" in new_site.run("backup", "after.gz")


def test_every_row_comes_through_postgres_and_back(demo, new_site, postgres, tmp_path):
    with Site(tmp_path / "shared", DATABASE_URL=postgres.new_database()) as shared:
        shared.run("backup", "empty.gz")  # so it has been started, and has its tables
        shared.run("restore", demo.backup)
        shared.run("backup", new_site.folder / "shared.gz")
        shared.add_accounts("ann")  # new rows get numbers past the restored ones
    new_site.run("restore", "shared.gz")
    new_site.run("backup", "again.gz")
    assert rows_in(new_site.folder / "again.gz") == rows_in(demo.backup)
