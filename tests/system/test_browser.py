import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
DEMO_PAGES = [
    "/", "/honesty/", "/advice/", "/new/", "/new-panel/", "/me/", "/me/tokens/", "/people/", "/accounts/2fa/",
    "/p/market-rents/", "/p/market-rents/manage/", "/p/market-rents/labels/",
    *(f"/t/demo/{page}" for page in (
        "", "forecast/", "leaderboard/", "leaderboard/embed/", "regret/", "results/", "rules/", "ledger/", "ledger/5/",
        "e/59/", "e/60/", "e/73/", "e/67/resolve/", "draws/60/", "experts/2/", "manage/", "manage/people/",
        "manage/import/", "manage/settings/", "manage/events/new/",
    )),
]  # fmt: skip


@pytest.fixture
def visitor(site):
    """Opens a new browser profile. A console error or an outside request fails the test."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed.")
    problems = []
    expect.set_options(timeout=20_000)

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    def open_page(**options):
        page = browser.new_context(base_url=site.url, **options).new_page()
        page.route(lambda url: not url.startswith(site.url), refuse)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "console",
            lambda note: (
                note.type == "error"
                and "status of 400" not in note.text
                and problems.append(note.text)
            ),
        )
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield open_page
    assert problems == []


def fill(page, button, **fields):
    for name, value in fields.items():
        page.locator(f"[name='{name}']").fill(value)
    page.get_by_role("button", name=button, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def sign_in(page, role):
    page.goto("/accounts/login/")
    fill(page, "Sign In", login=f"{role}@example.org", password="truecast-demo")
    return page


def test_a_season_from_the_first_start(site, visitor):
    site.serve()
    organiser = visitor(timezone_id="America/New_York")
    organiser.goto(re.search(r"http\S+/setup/\S+", site.log.read_text())[0])
    fill(
        organiser,
        "Create the account",
        name="Organiser",
        email="o@example.org",
        password="a long password",
    )
    follow(organiser, "New tournament")
    expect(organiser.get_by_text("Choose Knockout")).to_be_visible()
    fill(organiser, "Create the tournament", title="Cup")
    follow(organiser, "People")
    link = organiser.get_by_label("Invite link").input_value()
    follow(organiser, "New event")
    closes = f"{datetime.now(UTC) + timedelta(days=2):%Y-%m-%dT%H:%M}"
    fill(organiser, "Publish", title="Will it rain?", closes_at=closes, due_at=closes)

    expert = visitor(**PHONE)
    expert.goto(link)
    follow(expert, "Create an account")
    fill(expert, "Sign Up", name="Ann", email="ann@example.org", password1="a long password")
    fill(expert, "Join as Ann")
    fill(expert, "Save forecasts", **{"e1-0": "140"})
    expect(expert.get_by_text("not 140%")).to_be_visible()
    fill(expert, "Save forecasts", **{"e1-0": "80"})
    expect(expert.get_by_text("Saved 1 forecast")).to_be_visible()

    organiser.reload()
    expect(organiser.get_by_text("80%")).to_have_count(0)
    follow(organiser, "Close now")
    fill(organiser, "Close the event", reason="It is time.")
    expect(organiser.get_by_text("Replay and verify this draw")).to_be_visible()
    expect(organiser.locator(".figures")).to_contain_text(re.compile(r"Ann.*80%", re.DOTALL))
    follow(organiser, "Resolve")
    organiser.get_by_label("Yes").check()
    fill(organiser, "Preview")
    fill(organiser, "Confirm")

    stranger = visitor()
    stranger.goto("/t/cup/leaderboard/")
    expect(stranger.locator("tbody tr")).to_contain_text(re.compile(r"Ann.*0\.04000.*100%"))
    follow(stranger, "Regret")
    expect(stranger.get_by_text("Best in hindsight")).to_be_visible()


def test_pages_pass_axe_and_fit_the_screen(site, visitor):
    site.serve("--demo")
    faults = []
    for role, options in (("organiser", {"color_scheme": "dark"}), ("expert", PHONE)):
        page = sign_in(visitor(**options), role)
        for path in DEMO_PAGES:
            if role == "organiser" or not re.search("manage|new|people|resolve", path):
                assert page.goto(path).ok, path
                faults += [
                    (path, each["id"], each["nodes"][0]["html"])
                    for each in Axe().run(page).response["violations"]
                ]
                if (
                    page.evaluate("document.documentElement.scrollWidth")
                    > page.viewport_size["width"]
                ):
                    faults.append((path, "too wide"))
    assert faults == []
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/api/v1/me/")).to_be_visible()


def test_sliders_and_curves(site, visitor):
    site.serve("--demo")
    page = sign_in(visitor(**PHONE), "expert")
    page.goto("/t/demo/forecast/")
    slip = page.locator(".slip.binary").first
    field, slider = slip.locator("[data-percent]"), slip.locator(".slider")
    field.fill("50")
    slider.scroll_into_view_if_needed()
    box, touch = slider.bounding_box(), page.context.new_cdp_session(page)

    def swipe(across, down):
        x, y = box["x"] + box["width"] / 2 + 9, box["y"] + box["height"] / 2
        for step in range(6):
            points = [{"x": x + across * step / 5, "y": y + down * step / 5}]
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": points},
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return int(field.input_value())

    assert swipe(0, 0) == 50
    assert (dragged := swipe(60, 0)) > 60
    assert swipe(8, -90) == dragged

    numeric = page.locator(".slip.numeric").first
    for place, value in enumerate((30, 40, 50, 60, 70)):
        numeric.locator(".quantiles input").nth(place).fill(str(value))
    expect(numeric.locator(".chart")).to_be_visible()
    fill(page, "Save forecasts")
    expect(page.get_by_text("Saved 2 forecasts")).to_be_visible()

    page.goto("/honesty/")
    page.get_by_label("You report").fill("90")
    expect(page.get_by_text("Your chance is 70%")).to_be_visible()
