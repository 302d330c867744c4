"""One stored report serves every language, and its files hold nothing that cannot be read."""

import re

import pytest
from django.utils.translation import trans_real

from tests.tournament.reports.classroom import classroom, fetched
from tests.tournament.season import browser_of, text_of
from tournament.ledger.writing import writing

REPORT = "/t/cup/report/"


def in_language(language, url):
    return browser_of(None).get(url, headers={"Accept-Language": language})


@pytest.fixture
def translate(monkeypatch):
    def put(language, english, translated):
        catalog = trans_real.translation(language)
        usual = catalog.gettext
        monkeypatch.setattr(
            catalog, "gettext", lambda it: translated if it == english else usual(it)
        )

    return put


def test_figures_follow_the_reader_and_positions_and_csv_do_not(start):
    classroom(start)
    english, german = text_of(fetched(REPORT)), text_of(in_language("de", REPORT))
    skill = re.search(r"a skill of (\+0\.\d+)", english)[1]
    assert skill.replace(".", ",") in german
    assert skill not in german
    positions = re.compile(r' (?:x|x1|x2|cx)="([^"]*)"')
    assert positions.findall(german) == positions.findall(english) != []
    assert in_language("de", f"{REPORT}skill.csv").content == fetched(f"{REPORT}skill.csv").content


def test_a_suggested_side_can_be_typed_back_and_so_can_its_english(start, translate):
    classroom(start)
    fetched(REPORT)
    translate("de", "The median", "Der Median")
    reply = in_language("de", f"{REPORT}compare/?first=der+median&second=The+price")
    assert "Der Median" in reply.context["suggestions"]
    assert "Der Median" in reply.context["result"]["sentences"][0]


def test_a_png_is_in_english_only_where_its_font_lacks_the_script(start, translate):
    classroom(start)
    english = fetched(f"{REPORT}skill.png").content
    translate("zh-hans", "The top experts", "顶尖预测者")
    assert in_language("zh-hans", f"{REPORT}skill.png").content == english
    assert in_language("de", f"{REPORT}skill.png").content != english
    assert "顶尖预测者" in in_language("zh-hans", f"{REPORT}skill.svg").content.decode()


def rename_alba(season, name):
    with writing(season.tournament):
        season.tournament.entries.filter(number=1).update(name=name)


def test_a_png_that_would_drop_a_name_is_refused_and_the_svg_has_it(start):
    rename_alba(classroom(start), "李明")
    reply = fetched(f"{REPORT}skill.png")
    assert reply.status_code == 400
    assert re.search("cannot write “[^”]*李明", text_of(reply))
    assert "李明" in fetched(f"{REPORT}skill.svg").content.decode()


def test_a_card_beside_a_link_has_the_entry_s_number_for_a_name_that_the_font_lacks(start):
    season, card = classroom(start), "/t/cup/experts/1/card"
    rename_alba(season, "Entry 1")
    numbered = fetched(f"{card}.png").content
    rename_alba(season, "李明")
    assert fetched(f"{card}.png").content == numbered
    assert "李明" in fetched(f"{card}.svg").content.decode()
