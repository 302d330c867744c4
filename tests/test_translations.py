"""Each language has every message that the source marks, and its compiled file is current."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.translation import to_locale

ROOT = Path(__file__).parents[1]
LOCALES = [to_locale(code) for code, _ in settings.LANGUAGES if code != "en"]
pytestmark = pytest.mark.skipif(not shutil.which("xgettext"), reason="gettext is not installed.")
every_catalogue = pytest.mark.parametrize(
    "catalogue",
    [f"tournament/locale/{it}/LC_MESSAGES/django" for it in LOCALES],
)


def run(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def updated(tmp_path_factory):
    """A copy of the source, after `makemessages`."""
    copy = tmp_path_factory.mktemp("source")
    for folder in ("forecasting", "tournament", "templates"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    command = sys.executable, "-m", "tournament", "makemessages", "--all"
    run(*command, cwd=copy, env=os.environ | {"PYTHONPATH": str(copy)})
    return copy


@every_catalogue
def test_no_translation_is_missing(updated, catalogue):
    for fault in ("--untranslated", "--only-fuzzy"):
        assert run("msgattrib", "--no-obsolete", fault, f"{updated / catalogue}.po").decode() == ""


@every_catalogue
def test_the_compiled_file_is_current_and_its_placeholders_fit(catalogue):
    compiled = run("msgfmt", "--check-format", "-o", "-", f"{ROOT / catalogue}.po")
    assert compiled == (ROOT / f"{catalogue}.mo").read_bytes(), "Run compilemessages."
