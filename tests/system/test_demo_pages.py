"""The demo in Chromium. One site serves all of these, since filling it is the slow part."""

import re
from datetime import datetime, timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import PHONE, fill, sign_in
from tests.support.site import Site
from tests.tournament.every_url import ROUTES, filled

MARKET = {"slug": ["harbour-market"], "number": ["61"]}
EVERY_PAGE = [
    url
    for route in ROUTES
    if not route.startswith(("api/", "setup/"))
    for url in filled(route, {"slug": ["market-rents"]} if route.startswith("p/") else MARKET)
]
OTHER_STATES = [
    *(f"/t/harbour-market/e/{number}/" for number in (60, 65, 66, 67, 68)),
    *(f"/t/demo/{page}" for page in ("", "leaderboard/", "e/59/", "e/73/", "e/67/resolve/", "draws/60/", "experts/2/")),
    *(f"/t/harbour-cup/{page}" for page in ("", "results/", "draws/final/")),
    *(f"/t/harbour-pilots/{page}" for page in ("", "e/13/", "leaderboard/")),
    *(f"/t/demo/manage/events/{action}/?all" for action in ("resolve", "move-close")),
    "/accounts/2fa/",
]  # fmt: skip


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with migrated(Site(tmp_path_factory.mktemp("demo") / "site"), "data/demo") as demo:
        demo.serve("--demo")
        yield demo


def is_page(page, path):
    response = page.request.get(path, max_redirects=0)
    assert response.status < 500, path
    return response.ok and "<html" in response.body()[:200].decode("latin-1")


@pytest.mark.parametrize(
    ("role", "options", "least"),
    [
        pytest.param("organiser", {"color_scheme": "dark"}, 60, marks=pytest.mark.long),
        ("expert", PHONE, 40),
    ],
)
def test_pages_pass_axe_and_fit_the_screen(visitor, role, options, least):
    page = sign_in(visitor(**options), role)
    faults = []
    paths = [path for path in EVERY_PAGE + OTHER_STATES if is_page(page, path)]
    for path in paths:
        page.goto(path)
        violations = Axe().run(page).response["violations"]
        faults += [(path, each["id"], each["nodes"][0]["html"]) for each in violations]
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            faults.append((path, "too wide"))
    assert faults == []
    assert len(paths) >= least


def test_the_api_s_docs_list_its_operations(visitor):
    page = visitor()
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/api/v1/me/", exact=True).first).to_be_visible()


def test_a_chart_answers_the_pointer_with_a_value(visitor):
    page = visitor()
    page.goto("/t/harbour-market/e/61/")
    page.locator(".plot").first.hover()
    expect(page.locator(".tip")).to_contain_text(re.compile(r"\d+%"))


def test_a_chart_answers_the_keyboard_with_the_event_s_name(visitor):
    page = visitor()
    first = page.request.get("/api/v1/tournaments/harbour-market/events/1/").json()["title"]
    page.goto("/t/harbour-market/experts/2/")
    for key in ("Home", "ArrowRight"):
        page.locator(".record-charts .plot").first.press(key)
    expect(page.locator(".tip")).to_contain_text(first)


def test_the_browser_draws_a_png_from_the_svg(visitor):
    page = visitor()
    page.goto("/t/harbour-cup/report/")
    with page.expect_download() as download:
        page.get_by_role("link", name="PNG").first.click(timeout=60_000)
    assert download.value.url.startswith("data:image/png")
    assert download.value.suggested_filename == "skill.png"
    assert Image.open(download.value.path()).width == 1200


def test_a_forecast_is_saved_without_javascript(visitor):
    page = sign_in(visitor(java_script_enabled=False), "expert")
    page.goto("/t/harbour-market/e/61/")
    expect(page.locator(".plot svg").first).to_be_visible()
    fill(page, "Save forecast", **{"e61-0": "61"})
    expect(page.locator("[name=e61-0]")).to_have_value("61")


def test_a_card_s_figures_shrink_to_what_is_saved_as_the_close_nears(visitor):
    page = sign_in(visitor(), "expert")
    page.goto("/t/harbour-market/e/62/")
    figure = page.locator("[data-gain]").first

    def points():
        return float(figure.inner_text().replace("−", "-"))

    saved = points()
    page.locator("[name=e62-0]").fill("99")
    assert points() > saved + 50
    closes_at = page.request.get("/api/v1/tournaments/harbour-market/events/62/").json()[
        "closes_at"
    ]
    page.clock.set_fixed_time(datetime.fromisoformat(closes_at) - timedelta(seconds=15))
    page.locator("[name=e62-0]").fill("98")
    late = points()
    page.locator("[name=e62-0]").fill("2")
    assert points() == pytest.approx(late, abs=1)
