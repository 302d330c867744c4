"""Where rows are hidden, no figure about a few forecasters gives their forecasts away."""

import pytest

from tests.tournament.reports.classroom import NAMES, classroom, fetched, read
from tests.tournament.season import CUP, Api, browser_of, text_of, work

REPORT = "/t/cup/report/"
PAGES = (
    *("", "e/1/", "e/1/embed/", "e/1/price/", "briefing/"),
    *("report/events/", "experts/1/"),
)
WHY = "need at least 6 forecasters"


def played(start, forecasters, shown_places=1, **terms):
    """Alba leads, and everyone else says 37%."""
    season = start(experts=NAMES, profile={"shown_places": shown_places}, **terms)
    event = season.event()
    season.forecast(event, **dict.fromkeys(NAMES[1:forecasters], 0.37), alba=0.38)
    work("prices")
    season.close(event)
    season.resolve(event, "yes")
    work()
    work("prices")
    return season


@pytest.mark.parametrize(
    ("forecasters", "shown_places", "is_shown"),
    [(5, 1, False), (6, 1, True), (4, 0, False), (2, None, True)],
)
def test_a_price_needs_five_forecasters_more_than_the_places_shown(
    start, forecasters, shown_places, is_shown
):
    played(start, forecasters, shown_places)
    event = Api("greta")("get", f"{CUP}events/1/")
    assert (bool(event["price"]), bool(event["crowd"])) == (is_shown, is_shown)
    assert event["forecasters"] == forecasters


@pytest.mark.parametrize(("forecasters", "telling"), [(5, ()), (6, PAGES)])
def test_no_page_shows_the_price_or_median_of_too_few(start, forecasters, telling):
    played(start, forecasters)
    pages = {path: read(f"/t/cup/{path}", "greta") for path in PAGES}
    found = {path for path, page in pages.items() if "37%" in page}
    assert found == set(telling)
    assert (WHY in pages["e/1/"]) == (not telling)


def test_files_hold_no_price_or_median_of_too_few(start):
    played(start, 5)
    assert "0.37" not in text_of(fetched(f"{REPORT}events.csv", "greta"))
    assert "organisers can download" in text_of(browser_of("greta").get("/t/cup/prices.csv"))
    assert "0.37" in text_of(browser_of("organiser").get("/t/cup/prices.csv"))


def test_the_regret_figures_leave_out_the_price_of_too_few(start):
    played(start, 5)
    assert "price" not in Api("greta")("get", f"{CUP}regret/")["regret"]["curves"]
    assert "price" not in browser_of("greta").get("/t/cup/regret/").context["now"]
    assert "price" in Api("organiser")("get", f"{CUP}regret/")["regret"]["curves"]


def test_a_past_price_that_moves_with_each_forecast_is_for_organisers(start):
    season = start(experts=NAMES, profile={"shown_places": 1})
    event = season.event()
    for name in NAMES:
        season.wait(minutes=5)
        season.forecast(event, **{name: 0.13 if name == "alba" else 0.8})
    season.close(event)
    work("prices")
    assert Api("greta")("get", f"{CUP}events/1/history/")["results"] == []
    assert Api("organiser")("get", f"{CUP}events/1/history/")["results"][0]["price"] == [0.13]
    box = browser_of("greta").get("/t/cup/e/1/").context["box"]
    assert (box.chart, box.quote.trend.size) == ("", 0)


def test_a_price_that_was_published_live_keeps_its_history(start):
    season = start(experts=NAMES, profile={"shown_places": 1}, live_market=True, scoring="average")
    event = season.event()
    season.forecast(event, **dict.fromkeys(NAMES[:5], 0.37))
    work("prices")
    assert Api("greta")("get", f"{CUP}events/1/")["price"] == [0.37]
    season.wait(minutes=5)
    season.forecast(event, **dict.fromkeys(NAMES[3:], 0.9))
    work("prices")
    season.close(event)
    work("prices")
    assert Api("greta")("get", f"{CUP}events/1/history/")["count"] == 2
    assert "As it was published" in read("/t/cup/e/1/", "greta")


def compared(first, reader="greta"):
    path = f"compare/?first={first}&second=uninformed"
    fetched(f"{REPORT}{path}", reader)
    return Api(reader)("get", f"{CUP}{path}")["comparison"]["events"]


def test_comparisons_leave_out_the_events_that_too_few_answered(start):
    season = classroom(start, events=1, shown_places=1)
    season.play(**dict.fromkeys(NAMES[:5], 0.37))
    assert [compared(it) for it in ("price", "median", "Team: Red")] == [1, 1, 1]


def test_a_pool_has_no_forecast_where_too_few_of_its_members_answered(start):
    season = classroom(start, events=1, shown_places=1)
    season.play(**dict.fromkeys(NAMES[1:], 0.37))
    assert [compared(it) for it in ("Team: Red", "Team: Blue")] == [1, 2]


def test_hiding_rows_takes_the_crowd_out_of_a_small_report_and_leaves_the_experts(start):
    classroom(start)
    assert "The median" in text_of(fetched(f"{REPORT}skill.csv", "greta"))
    Api("organiser")("patch", CUP, {"shown_places": 3})
    page = read(REPORT, "greta")
    assert "Alba" in page
    assert "need at least 8 forecasters" in page
    assert "The crowd" not in page
    assert "The median" not in text_of(fetched(f"{REPORT}skill.csv", "greta"))
    assert "surprise" not in page


def test_organisers_see_the_price_and_median_of_any_number(start):
    played(start, 5)
    assert Api("organiser")("get", f"{CUP}events/1/")["crowd"] == [0.37]
    assert "37%" in read("/t/cup/e/1/", "organiser")
    assert "37%" in read(f"{REPORT}events/", "organiser")
    assert compared("median", "organiser") == 1
    assert "37%" not in read(f"{REPORT}events/", "greta")
