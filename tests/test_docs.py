import doctest
import io
import re

import pytest
from django.utils.text import slugify

from forecasting.receipts.verify import verify
from forecasting.rules import ALL_RULES
from tests.support.site import ROOT
from tests.support.stranger import Stream
from tournament.commands.cli import COMMANDS
from tournament.machinery.environment import VARIABLES

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_library_examples_run():
    result = doctest.testfile(str(ROOT / "docs/library.md"), module_relative=False)
    assert result.attempted and not result.failed  # noqa: PT018


def test_the_sample_files_are_read(truecast, tmp_path):
    files = [tmp_path / "events.csv", tmp_path / "forecasts.csv"]
    for file, text in zip(files, blocks("files.md", "csv"), strict=True):
        file.write_text(text)
    assert truecast("replay", *files, "--json")["mean_loss"] == {"Ada": 0.065, "Bo": 0.305}


def test_the_worked_example_holds():
    [receipt] = blocks("receipts.md", "json")
    assert verify(io.BytesIO(receipt.encode())).name == "cup/final"
    words = Stream(re.search(r'"secret":"(\w+)', receipt)[1], "cup/final").words(10)
    assert re.findall(r"`([0-9a-f]{16})`", page("receipts.md")) == [f"{it:016x}" for it in words]


def test_every_command_setting_and_rule_is_documented():
    assert set(re.findall(r"`truecast ([a-z-]+)", page("commands.md"))) == COMMANDS.keys()
    assert not [name for name in VARIABLES if f"`{name}`" not in page("reference/settings.md")]
    assert not [name for name in ALL_RULES if f"`{name}`" not in page("rules.md") + page("lab.md")]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / name if name else path
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in map(slugify, headings)
