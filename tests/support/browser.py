"""Real Chromium, for the tests of pages."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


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
    fill(page, "Sign in", login=f"{role}@example.org", password="truecast-demo")
    return page
