import re
from datetime import UTC, datetime, timedelta

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import PHONE, fill, follow, sign_in

DEMO_PAGES = [
    "/", "/honesty/", "/advice/", "/new/", "/new-panel/", "/me/", "/me/tokens/", "/people/", "/accounts/2fa/",
    "/p/market-rents/", "/p/market-rents/manage/", "/p/market-rents/labels/",
    *(f"/t/demo/{page}" for page in (
        "", "forecast/", "leaderboard/", "leaderboard/embed/", "regret/", "results/", "rules/", "ledger/", "ledger/5/",
        "e/59/", "e/60/", "e/73/", "e/67/resolve/", "draws/60/", "experts/2/", "manage/", "manage/people/",
        "manage/import/", "manage/settings/", "manage/events/new/",
    )),
]  # fmt: skip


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
    expect(organiser.get_by_text("Pay by bankroll")).to_be_visible()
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


def test_the_honesty_page_follows_its_slider(site, visitor):
    site.serve()
    page = visitor(**PHONE)
    page.goto("/honesty/")
    page.get_by_label("You report").fill("90")
    expect(page.get_by_text("Your chance is 70%")).to_be_visible()
