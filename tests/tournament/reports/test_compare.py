from statistics import mean
from urllib.parse import urlencode

import pytest

from tests.tournament.reports.classroom import classroom, forecast, read
from tests.tournament.season import Api, work
from tournament.reports import working_out

PAGE = "/t/cup/report/compare/"


def compared(first, second, reader=None, expect=None):
    path = f"tournaments/cup/compare/?{urlencode({'first': first, 'second': second})}"
    api = Api(reader)
    api.client.get(api.base + path)
    work("prices")
    work("reports")
    return api("get", path, expect=expect)


def test_two_experts_are_compared_on_the_events_that_both_answered(start, monkeypatch):
    monkeypatch.setattr(working_out, "READY_CARDS", 1)
    classroom(start).play("no", alba=1.0, boris=0.5)
    read("/t/cup/report/")
    assert Api()("get", "tournaments/cup/compare/?first=1&second=7")["comparison"] is None
    reply = compared("1", "gret")
    gaps = [(1 - forecast("alba", at)) ** 2 - (1 - forecast("greta", at)) ** 2 for at in range(6)]
    found = reply["comparison"]
    assert (found["events"], found["winner"]) == (6, "first")
    assert found["difference"] == pytest.approx(mean(gaps))
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    assert reply["sentence"].startswith("Alba did better than Greta on the 6 events")


def test_pools_the_price_and_the_median_are_sides(start):
    classroom(start)
    assert compared("team: red", "Team: Blue")["comparison"]["winner"] == "first"
    assert compared("median", "Dmitri")["comparison"]["difference"] == pytest.approx(0)
    assert "“The price” did better than Greta" in read(f"{PAGE}?first=Greta&second=The+price")


def test_an_unclear_name_offers_its_matches(start):
    classroom(start)
    page = read(f"{PAGE}?first=me&second=price")
    assert "2 experts match “me”" in page
    assert 'href="?first=5&amp;second=price">Esme' in page
    assert "one and the same" in read(f"{PAGE}?first=1&second=Alba")


def test_what_is_hidden_cannot_be_compared(start):
    classroom(start, shown_places=1)
    for side, status, reason in (
        ("2", 403, "only their own record"),
        ("Boris", 400, "no expert that you can see"),
        ("Grant: Bursary", 400, "no expert that you can see"),
        ("Team: Solo", 400, "no pool of 3 or more"),
        ("bots", 400, "needs at least 3"),
    ):
        assert reason in str(compared(side, "price", "esme", status))
    assert compared("Esme", "Alba", "esme")["comparison"]["winner"] == "second"
    assert compared("Grant: Bursary", "Boris", "organiser")["comparison"]["events"] == 6
