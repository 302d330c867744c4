"""The walk-through of docs/organisers.md. `PICTURES=docs/organisers` takes its pictures again."""

import io
import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import fill, follow

PASSWORD = "a long password"
EVENTS = ["Will the new bridge open this month?", "Will the ferry miss a day this month?"]
FORECASTS = {"Heron": ("85", "20"), "Plover": ("60", "45"), "Dunlin": ("35", "70")}


def picture(page, name, height):
    if folder := os.environ.get("PICTURES"):
        page.evaluate("document.activeElement.blur()")
        area = {"x": 0, "y": 0, "width": 960, "height": height}
        shot = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=area)))
        shot.convert("RGB").quantize(128, dither=0).save(Path(folder, f"{name}.png"), optimize=True)


def in_days(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%d}T17:00"


@pytest.mark.long
def test_an_organiser_gets_from_an_empty_site_to_a_paid_prize(site, visitor):
    site.serve()
    page = visitor(viewport={"width": 960, "height": 600})
    page.goto(re.search(r"http\S+/setup/\S+", site.log.read_text())[0])
    fill(page, "Create the account", name="Organiser", email="o@example.org", password=PASSWORD)
    follow(page, "New tournament")
    for name, typed in {"title": "Harbour Cup", "prizes": "300", "unit": "EUR"}.items():
        page.locator(f"[name={name}]").fill(typed)
    expect(page.locator("#figures-case")).to_contain_text("300 EUR")
    picture(page, "new-tournament", 1520)
    fill(page, "Create the tournament")
    expect(page.locator("main")).to_contain_text("300 EUR")
    picture(page, "manage", 640)

    for title in EVENTS:
        follow(page, "New event")
        typed = {"title": title, "criteria": "The harbour office's notices decide."}
        for name, text in (typed | {"closes_at": in_days(7), "due_at": in_days(30)}).items():
            page.locator(f"[name={name}]").fill(text)
        picture(page, "new-event", 1360)
        page.locator("[name=title]").press("Enter")
        expect(page.get_by_text("The draft is saved")).to_be_visible()
    follow(page, "Manage")
    follow(page, "Publish the drafts")
    picture(page, "publish", 640)
    fill(page, "Publish them")

    follow(page, "People")
    link = page.get_by_label("Invite link").input_value()
    for name, (first, second) in FORECASTS.items():
        expert = visitor()
        expert.goto(link)
        follow(expert, "Create an account")
        fill(expert, "Sign up", name=name, email=f"{name.lower()}@example.org", password1=PASSWORD)
        fill(expert, f"Ask to join as {name}")
        expert.goto("/t/harbour-cup/forecast/")
        fill(expert, "Save forecasts", **{"e1-0": first, "e2-0": second})
        expert.close()
    page.reload()
    picture(page, "people", 664)
    fill(page, "Approve all 3")

    page.goto("/t/harbour-cup/manage/events/")
    page.get_by_label("All 2").check()
    picture(page, "events", 620)
    fill(page, "Close now")
    fill(page, "Close them", reason="Everyone has answered.")
    follow(page, "Overview")
    follow(page, "Resolve them on one page")
    page.locator("[name=in_time]").check()
    page.locator("[name='1-outcome'][value=yes]").check()
    page.locator("[name='2-outcome'][value=no]").check()
    picture(page, "resolve", 860)
    fill(page, "Resolve")

    follow(page, "Finalise")
    picture(page, "finalise", 820)
    fill(page, "Finalise")
    expect(page.locator("main")).to_contain_text(re.compile(r"Who is owed what.*Heron", re.DOTALL))
    expect(page.get_by_text("heron@example.org")).to_be_visible()
    picture(page, "results", 730)
