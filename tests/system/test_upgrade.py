"""A site that the released version left in mid-season is upgraded, and its seasons are finished."""

import contextlib
import io
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from forecasting.receipts.verify import verify
from tests.support import stranger
from tests.support.released import VERSION_1, unpack_release
from tests.support.services import Postgres, postgres_programs
from tests.support.site import ROOT, Site

SCRIPTS = Path(__file__).with_name("upgrade")


def run(script, code, folder, *arguments, **settings):
    program = sys.executable, SCRIPTS / script
    settings |= {"PYTHONPATH": str(code), "DJANGO_SETTINGS_MODULE": "tournament.settings"}
    Site(folder, program, **settings).run(*arguments)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return unpack_release(VERSION_1, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def old_folder(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    run("before.py", release, folder, folder)
    return folder


@pytest.fixture(scope="module", params=["folder", "backup", "postgres"])
def site(request, release, tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("new"), {}
    upgrade = "backup", folder / "new.gz"  # like `serve`, it migrates first
    with contextlib.ExitStack() as stack:
        if request.param == "postgres":
            if not postgres_programs():
                pytest.skip("PostgreSQL is not installed.")
            old, settings["DATABASE_URL"] = folder, stack.enter_context(Postgres()).new_database()
            run("before.py", release, folder, folder, **settings)
        elif request.param == "folder":
            old = request.getfixturevalue("old_folder")
            shutil.copytree(old / "data", folder / "data")
        else:
            old = request.getfixturevalue("old_folder")
            Site(folder).run(*upgrade)  # the site that takes it has been started once
            upgrade = "restore", old / "backup.gz"
        files = old / "before.json", folder / "after.json"
        run("after.py", ROOT, folder, *files, *upgrade, **settings)
    before, after = (json.loads(file.read_text()) for file in files)
    return SimpleNamespace(before=before["published"], **after)


def records_of(published):
    return [json.loads(line) for line in published["export"].splitlines()[:-1]]


def receipt_of(published, number):
    return json.loads(published["receipts"][str(number)])


def test_the_upgrade_changes_no_export_receipt_or_loss(site):
    assert site.upgraded == site.before


def test_old_records_and_receipts_stay_as_the_seasons_go_on(site):
    for slug, before in site.before.items():
        old, new = (it["export"].splitlines()[:-1] for it in (before, site.finished[slug]))
        assert new[: len(old)] == old
        assert before["receipts"].items() <= site.finished[slug]["receipts"].items()


def test_each_export_verifies_against_a_head_from_before(site):
    for slug, before in site.before.items():
        end, export = json.loads(before["export"].splitlines()[-1]), site.finished[slug]["export"]
        verified = verify(io.BytesIO(export.encode()), head=end["head"])
        assert (verified.pinned_records, verified.pending_draws) == (end["records"], 0)
        stranger.check_export(export.encode())
        for receipt in site.finished[slug]["receipts"].values():
            verify(io.BytesIO(receipt.encode()))


def test_one_record_marks_the_upgrade_of_a_tournament_under_way(site):
    for slug in ("cup", "bandit", "beacon"):
        kinds = [record["body"]["kind"] for record in records_of(site.finished[slug])]
        assert (kinds.count("upgrade"), kinds.index("upgrade")) == (
            1,
            len(records_of(site.before[slug])),
        )


def test_a_finished_tournament_stays_as_it_was(site):
    assert site.finished["done"] == site.before["done"]
    assert site.payouts["done"]["not_awarded"] == "0.00"  # though two of the four never forecast


def test_a_draw_that_was_announced_before_keeps_version_1(site):
    for slug, number in (("beacon", 1), ("bandit", 2)):
        assert receipt_of(site.finished[slug], number)["format"] == "truecast-receipt/1"


def test_the_final_keeps_its_rule_and_gets_the_fixes(site):
    """Cy answered 1 event, and Idle none. Lottery 1 is due after 2, 3 and 4."""
    inputs = receipt_of(site.finished["cup"], 0)["inputs"]
    assert (inputs["rule"], inputs["pool"]) == ("fpl-elf", [1, 2])
    assert inputs["lotteries"] == [2, 3, 4, 1, 6, 8, 7]


def test_old_results_are_told_apart_on_the_ledger_s_page(site):
    assert all(words in site.pages["cupledger/"] for words in ("Result corrected", "Annulled"))
