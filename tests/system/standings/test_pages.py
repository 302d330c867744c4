"""Prices and standings in a real browser, on one site."""

import pytest
from playwright.sync_api import expect

from tests.support.site import Site

EXPERTS = ["Alexandra-Papadopoulou", "Wojciechowski", "cy", "di", "ed"]
CUP = "tournaments/cup/"
_BREAKS_OR_OVERFLOWS = """() => {
  const isBroken = (link) => link.getClientRects().length > link.textContent.split(/[ -]/).length;
  const isCutOff = (box) => box.scrollWidth > box.clientWidth;
  return [...document.querySelectorAll("tbody th > a")].some(isBroken)
    || [document.documentElement, ...document.querySelectorAll(".card")].some(isCutOff);
}"""


def say(site, number, probability):
    for name in EXPERTS:
        site.api(name, "POST", CUP + "forecasts/", [{"event": number, "probability": probability}])


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with migrated(Site(tmp_path_factory.mktemp("site"))) as shared:
        shared.serve()
        purse = {"unit": "EUR", "prize_kind": "split", "prizes": ["1250000"]}
        shared.found_cup(*EXPERTS, scoring="average", live_market=True, blind_share=0, **purse)
        yield shared


def test_an_open_page_follows_the_price_without_a_reload(site, visitor):
    page = visitor()
    number = site.add_event()
    page.goto(f"/t/cup/e/{number}/")
    page.evaluate("window.isSamePage = true")
    for probability, shown in ((0.2, "20%"), (0.7, "70%")):
        say(site, number, probability)
        expect(page.locator(".price .headline strong")).to_have_text(shown)
    expect(page.locator(".price .change")).to_contain_text("50 pts")
    expect(page.locator(".price .chart table")).to_contain_text("70%")
    assert page.evaluate("window.isSamePage")
    site.api(
        "organiser",
        "POST",
        f"{CUP}events/{number}/resolution/",
        {"action": "annul", "reason": "A test."},
    )


def test_the_leaderboard_and_the_results_fit_a_phone_with_no_name_broken(site, visitor):
    page = visitor(viewport={"width": 360, "height": 700})
    number = site.add_event()
    say(site, number, 0.6)
    site.api("organiser", "POST", f"{CUP}events/{number}/close/", {"reason": "A test."})
    site.api("organiser", "POST", f"{CUP}events/{number}/resolution/", {"outcome": "yes"})
    for path in ("leaderboard/", "leaderboard/?sort=coverage"):
        page.goto(f"/t/cup/{path}")
        assert not page.evaluate(_BREAKS_OR_OVERFLOWS)
    site.api("organiser", "POST", CUP + "finalise/", {})
    page.goto("/t/cup/results/")
    expect(page.get_by_text("Who is owed what", exact=True)).to_be_visible()
    assert not page.evaluate(_BREAKS_OR_OVERFLOWS)
