import base64
import csv
import io
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.forecasting.report.worlds import noisy

EXPORT = Path(__file__).parents[1] / "golden" / "2" / "average.jsonl"
MARKUP = '=1+1 <b class="x">$\\frac$ & ж</b>'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements = []
        self.words = ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words += data

    def downloads(self):
        links = (it for _, it in self.elements if "download" in it)
        return {it["download"]: base64.b64decode(it["href"].split(",")[1]) for it in links}


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The best expert, a team, a tag and every title hold markup and a formula."""
    folder = tmp_path_factory.mktemp("cup")
    said, happened = noisy(np.random.default_rng(0), 40, np.linspace(0.1, 3, 8))
    keys = [f"q{at}" for at in range(40)]
    names = [MARKUP, *"BCDEFGH"]
    events = [
        (key, f"{MARKUP} {key}", MARKUP, int(it)) for key, it in zip(keys, happened, strict=True)
    ]
    rows = [
        (name, MARKUP if at < 4 else "Blue", *said[:, at].round(2)) for at, name in enumerate(names)
    ]
    return (
        write(folder / "events.csv", [("event", "title", "tags", "outcome"), *events]),
        write(folder / "forecasts.csv", [("name", "Team", *keys), *rows]),
        *("--column", "field=Team"),
    )


@pytest.fixture(scope="module")
def page(files):
    """Made in a process of its own, which could not load a site's settings."""
    path = files[0].with_name("report.html")
    code = "from tournament.commands.cli import main; main()"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "absent"}
    subprocess.run(
        [sys.executable, "-c", code, "report", *files, "--html", path], env=environment, check=True
    )
    return Page(path.read_text("utf-8"))


def test_the_page_asks_for_no_other_file_and_only_its_head_has_styles(page):
    addresses = [it[name] for _, it in page.elements for name in ("href", "src") if name in it]
    assert addresses
    assert all(address.startswith("data:") for address in addresses)
    assert not re.search(r"url\(|@import", page.words)
    tags = [tag for tag, _ in page.elements]
    assert not {"style", "script"} & set(tags[tags.index("body") :])
    assert not any("style" in attributes for _, attributes in page.elements)


def test_each_chart_downloads_in_three_forms(page):
    downloads = page.downloads()
    for key in (
        "skill",
        "log",
        "halves",
        "calibration",
        "sizes",
        "pools1",
        "surprises",
        "disputed",
    ):
        assert Image.open(io.BytesIO(downloads[f"{key}.png"])).width >= 960
        assert ElementTree.fromstring(downloads[f"{key}.svg"]).tag.endswith("svg")
        assert downloads[f"{key}.csv"].count(b"\n") > 2


def test_a_chart_has_no_png_if_the_font_lacks_a_name(files, truecast, tmp_path):
    events, forecasts, *options = files
    renamed, path = tmp_path / "forecasts.csv", tmp_path / "report.html"
    renamed.write_text(forecasts.read_text("utf-8").replace("\nB,", "\n李明,"), "utf-8")
    truecast("report", events, renamed, *options, "--html", path)
    downloads = Page(path.read_text("utf-8")).downloads()
    assert "李明" in downloads["skill.svg"].decode()
    assert {"skill.png", "calibration.png"} & downloads.keys() == {"calibration.png"}


def test_names_stay_text(page):
    downloads = page.downloads()
    assert f"{MARKUP} leads" in page.words
    assert "b" not in [tag for tag, _ in page.elements]
    assert MARKUP in "".join(ElementTree.fromstring(downloads["skill.svg"]).itertext())
    for name in ("experts.csv", "events-report.csv", "pools1.csv", "surprises.csv"):
        rows = csv.reader(io.StringIO(downloads[name].decode("utf-8-sig")))
        assert {cell[0] for row in rows for cell in row if MARKUP in cell} == {"'"}


def test_json_gives_skill_calibration_and_a_comparison(truecast, contest_files):
    found = truecast("report", *contest_files, "--json", "--compare", "Zoë", "Bo")
    assert found["skill"] == pytest.approx({"Zoë": 0.04, "Bo": -0.04})
    parts = [
        found["calibration"]["Bo"][it] for it in ("miscalibration", "discrimination", "uncertainty")
    ]
    assert parts == pytest.approx([0.055, 0, 0.25])
    assert (found["comparison"]["events"], found["comparison"]["difference"]) == (
        2,
        pytest.approx(-0.28),
    )
    assert found["comparison"]["interval"] == pytest.approx([-0.788, 0.228], abs=1e-3)


def test_it_prints_the_sentences_the_top_and_a_comparison_of_pools(truecast, files):
    printed = truecast("report", *files, "--compare", "Team=Blue", "price")
    assert printed.startswith(f"{MARKUP} leads with a skill of +0.")
    assert re.search(r"\n 3 +B +\+0\.\d+ ", printed)
    assert "The loss of “Blue” less that of “The price” is +0." in printed


def test_it_gives_one_card(truecast, files, tmp_path):
    card = truecast("report", *files, "--card", "B")
    assert card.startswith("By skill, B ranks 3 of 8, ahead of 71%")
    truecast("report", *files, "--card", "B", "--html", tmp_path / "card.html")
    card = Page((tmp_path / "card.html").read_text("utf-8"))
    assert {"calibration.png", "tags.svg"} <= card.downloads().keys()
    assert f"{MARKUP} leads" not in card.words


def test_it_takes_an_export(truecast, tmp_path):
    found = truecast("report", EXPORT, "--json", "--html", tmp_path / "report.html")
    assert len(found["skill"]) == 2
    assert found["sentences"][0] in Page((tmp_path / "report.html").read_text("utf-8")).words


@pytest.mark.parametrize(
    ("outcome", "rows", "start"),
    [
        ("annulled", "Ada,a,0.8\nBo,a,0.4\n", "No event that counts"),
        ("", "Ada,a,0.8\n", "No event that counts"),
        ("yes", "", "No event that counts"),
        ("yes", "Ada,a,0.8\n", "Ada is the only expert"),
    ],
)
def test_too_little_gets_a_sentence(truecast, tmp_path, outcome, rows, start):
    events, forecasts, html = (tmp_path / name for name in ("e.csv", "f.csv", "r.html"))
    events.write_text(f"event,outcome\na,{outcome}\n")
    forecasts.write_text(f"expert,event,probability\n{rows}")
    assert truecast("report", events, forecasts).startswith(start)
    truecast("report", events, forecasts, "--html", html, "--compare", "price", "median")
    assert start in Page(html.read_text("utf-8")).words


def test_mistakes_are_refused_with_their_cause(truecast, contest_files):
    events, forecasts = contest_files
    before = forecasts.read_bytes()
    for arguments, cause in (
        ([events], "Give the forecasts too, or a tournament's export"),
        ([events, forecasts, "--compare", "Bo", "Cy"], "no expert or pool “Cy”"),
        ([forecasts, events], "forecasts.csv"),
        ([events, forecasts, "--card", "Cy"], "no expert “Cy”"),
        ([events, forecasts, "--html", forecasts], "one of the files to read"),
    ):
        with pytest.raises(SystemExit, match=cause):
            truecast("report", *arguments)
    assert forecasts.read_bytes() == before


def test_showing_a_stored_report_loads_neither_scipy_nor_matplotlib():
    code = (
        "import sys, forecasting, tournament.pages.report.contents, tournament.pages.report.tables;"
        "forecasting.final_odds; print({'scipy', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
