"""The Forecast page in a real browser. The tests share one site, and each has its own expert."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, fill, sign_in
from tests.support.site import Site

PAGE = "/t/cup/forecast/"
EXPERTS = [f"expert{number}" for number in range(14)]
_PASSWORDS = """
from django.contrib.auth.hashers import make_password
from tournament.experts.models import Expert
Expert.objects.update(password=make_password("truecast-demo"))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with migrated(Site(tmp_path_factory.mktemp("site"))) as shared:
        shared.serve()
        shared.found_cup(*EXPERTS, stake=0.5)
        shared.run("shell", "-v0", "-c", _PASSWORDS)
        shared.add_event()
        shared.add_event(question={"type": "numeric", "low": "0", "high": "50000"})
        shared.unused = iter(EXPERTS)
        yield shared


@pytest.fixture
def name(site):
    return next(site.unused)


@pytest.fixture
def page(visitor, name):
    """A second tab, so that a failed request in its console does not fail the test."""
    page = sign_in(visitor(**PHONE), name).context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(PAGE)
    yield page
    assert errors == []


@pytest.fixture
def stored(site, name):
    return lambda: site.api(name, "GET", "tournaments/cup/events/1/")["my_forecast"]


def save(page, said, **fields):
    fill(page, "Save forecasts", **fields)
    expect(page.locator("[data-status]")).to_contain_text(said)


def chance(page):
    return page.get_by_label("Chance of yes")


def test_a_finger_moves_a_slider_by_a_tap_or_a_sideways_drag(page):
    chance(page).fill("50")
    box = page.locator(".slider").bounding_box()
    touch = page.context.new_cdp_session(page)

    def swipe(across, down):
        x = box["x"] + box["width"] / 2 + 9
        y = box["y"] + box["height"] / 2
        for step in range(6):
            points = [{"x": x + across * step / 5, "y": y + down * step / 5}]
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return int(chance(page).input_value())

    assert swipe(0, 0) == 50
    dragged = swipe(60, 0)
    assert dragged > 60
    assert swipe(8, -90) == dragged
    page.locator(".slider").tap(position={"x": 12 + (box["width"] - 24) * 0.21, "y": 15})
    expect(chance(page)).to_have_value("20")


def test_typing_shows_the_stake_the_curve_and_a_value_outside_the_range(page):
    chance(page).fill("90")
    expect(page.locator("#e1 [data-gain]")).to_have_text(["+111", "−260"])
    for place, value in enumerate(["900", "1000", "1100", "1200", "60000"]):
        page.locator(f"[name=e2-{place}]").fill(value)
    expect(page.locator("#e2 .chart")).to_be_visible()
    expect(page.locator("#e2")).to_contain_text("outside the range")
    expect(page.get_by_label("Best guess")).to_have_value("1,100")
    save(page, "Saved 2 forecasts")
    expect(page.locator("[data-state]")).to_have_text(["Saved", "Saved"])
    expect(page.get_by_text("2 of 2 answered")).to_be_visible()


def test_what_was_typed_survives_the_network_going_down_and_a_reload(page, stored):
    page.context.set_offline(True)
    save(page, "Not saved", **{"e1-0": "61"})
    page.context.set_offline(False)
    page.reload()
    expect(chance(page)).to_have_value("61")
    expect(page.locator("#e1 [data-state]")).to_have_text("Not saved")
    save(page, "Saved 1 forecast")
    assert stored() == [0.61]
    page.wait_for_function("() => localStorage.length === 0")


def test_a_draft_outlives_the_sign_in_and_only_its_account_can_read_it(site, page, name, stored):
    page.context.clear_cookies()
    save(page, "no longer signed in", **{"e1-0": "61.25"})
    assert "61.25" not in page.evaluate("JSON.stringify(localStorage)")
    sign_in(page, next(site.unused)).goto(PAGE)
    save(page, "Nothing had changed")
    page.context.clear_cookies()
    sign_in(page, name).goto(PAGE)
    expect(chance(page)).to_have_value("61.25")
    assert stored() is None


def test_a_page_still_saves_after_another_tab_signed_in_again(page, name, stored):
    page.context.clear_cookies()
    sign_in(page.context.new_page(), name)
    save(page, "Saved 1 forecast", **{"e1-0": "62"})
    assert stored() == [0.62]


def test_back_shows_the_newest_forecast_and_the_old_one_can_be_saved_again(page, stored):
    page.goto("/t/cup/e/1/")
    fill(page, "Save forecast", **{"e1-0": "60"})
    expect(page.locator("#own-forecasts")).to_contain_text("60%")
    page.goto(PAGE)
    save(page, "Saved 1 forecast", **{"e1-0": "70"})
    page.go_back()
    expect(chance(page)).to_have_value("70")
    fill(page, "Save forecast", **{"e1-0": "60"})
    expect(page.locator("[data-status]")).to_contain_text("Saved 1 forecast")
    assert stored() == [0.6]


def test_reloading_after_a_refusal_neither_sends_nor_restores_over_a_newer_forecast(
    site, page, name, stored
):
    save(page, "1 not saved", **{"e1-0": "140"})
    site.api(name, "POST", "tournaments/cup/forecasts/", {"event": 1, "probability": 0.7})
    page.reload()
    expect(page.get_by_role("button", name="Bring it back")).to_be_visible()
    expect(chance(page)).to_have_value("70")
    assert stored() == [0.7]


def test_an_old_page_asks_before_it_replaces_a_reason_and_catches_up(site, page, name, stored):
    newer = {"event": 1, "probability": 0.7, "rationale": "Newer."}
    page.locator("#e1 summary").click()
    page.locator("[name=e1-why]").fill("Older.")
    site.api(name, "POST", "tournaments/cup/forecasts/", newer)
    save(page, "1 not saved")
    expect(page.locator("#e1 [data-problem]")).to_contain_text("another reason since: “Newer.”")
    expect(chance(page)).to_have_value("70")
    save(page, "Saved 1 reason")
    for value in ("60", "70", "60"):
        save(page, "Saved 1 forecast", **{"e1-0": value})
    assert stored() == [0.6]


def test_an_old_page_takes_over_options_that_were_added(site, page):
    number = site.add_event(question={"type": "multiple_choice", "options": ["Acme", "Other"]})
    first, second, third = (f"e{number}-{place}" for place in range(3))
    page.reload()
    save(page, "Saved 1 forecast", **{first: "50", second: "50"})
    addition = {"add": ["Bolt"], "from": "Other", "reason": "Bolt has bid."}
    site.api("organiser", "POST", f"tournaments/cup/events/{number}/options/", addition)
    save(page, "Options were added", **{first: "60", second: "40"})
    expect(page.locator(f"#e{number} [data-state]")).to_have_text("Saved")
    expect(page.locator(f"[name={third}]")).to_have_value("20")
    save(page, "Saved 1 forecast", **{second: "10", third: "30"})
    site.api("organiser", "POST", f"tournaments/cup/events/{number}/close/", {"reason": "Over."})
