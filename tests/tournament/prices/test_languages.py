"""What is kept for one reader is not served to a reader of another language."""

import re

import pytest
from django.utils.translation import trans_real

from tests.tournament.briefing.weeks import MONTH, trade
from tests.tournament.prices.market import everyone, live_market
from tests.tournament.season import browser_of, text_of, work


@pytest.fixture
def market(start):
    market = live_market(start)
    market.play(ann=0.9, bo=0.4, cy=0.5)
    market.forecast(market.event(), **everyone(0.6))
    work()
    return market


def read(path, language, reader=None):
    page = browser_of(reader).get(f"/t/cup/{path}", headers={"Accept-Language": language})
    assert page.status_code == 200
    return page


@pytest.mark.parametrize("reader", [None, "ann"])
def test_kept_standings_and_charts_follow_the_language(market, reader):
    for path, english, german in [
        ("leaderboard/", "0.25000", "0,25000"),
        ("e/2/price/", "<td>Yes</td>", "<td>Ja</td>"),
    ]:
        assert english in text_of(read(path, "en", reader))
        page = text_of(read(path, "de", reader))
        assert german in page
        assert english not in page


def test_a_chart_is_drawn_at_the_same_positions_in_every_language(market):
    def positions(language):
        page = text_of(read("experts/1/", language))
        return re.findall(r' (?:c?[xy][12]?|d)="([^"]*)"', page)

    assert any("." in position for position in positions("en"))
    assert positions("de") == positions("en")


def test_an_event_s_picture_is_the_same_in_every_language(market, monkeypatch):
    chinese = trans_real.translation("zh-hans")
    monkeypatch.setattr(chinese, "gettext", lambda text: text.replace("%%", "％"))
    assert "％" in text_of(read("e/2/price/", "zh-hans"))
    assert read("e/2/card.png", "zh-hans").content == read("e/2/card.png", "en").content


def test_the_briefing_keeps_a_number_and_its_percent_sign_together(market):
    trade(market, market.event(hours=MONTH), 0.3, 0.7)
    assert "von 30\N{NO-BREAK SPACE}% auf 70\N{NO-BREAK SPACE}%" in read("briefing/", "de").text
