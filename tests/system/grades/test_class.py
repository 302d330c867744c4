"""A class, from Moodle's list of participants to the file for Canvas.

Section A answers on the site, and section B in a form. `SECTION_SIZE=15` makes it a class of 30.
"""

import csv
import os
import random
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import fill, follow

PASSWORD = "a long password"
BIRDS = "Heron Plover Dunlin Avocet Curlew Egret Finch Gannet Ibis Jay Kite Lark Owl Pipit Rook"
SIZE = int(os.environ.get("SECTION_SIZE", "3"))
STUDENTS = [
    (first, last, f"{100200 + 20 * side + place:08}", f"{first}.{side}@example.org".lower(), group)
    for side, (last, group) in enumerate([("Marsh", "A"), ("Höhe", "B")])
    for place, first in enumerate(BIRDS.split()[:SIZE])
]
*ON_TIME, LATE, ABSENT = STUDENTS[:SIZE]
BY_FORM = STUDENTS[SIZE:]
OTHER_ADDRESS = STUDENTS[-1]
EVENTS = {
    "Will the bridge open?": "yes",
    "Will the ferry miss a day?": "no",
    "Will it snow?": "yes",
}


def write(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def downloaded(page, link):
    with page.expect_download() as started:
        follow(page, link)
    return list(csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines()))


def upload(page, kind, **files):
    page.goto("/t/stats/manage/import/")
    page.locator(f"[name=kind][value={kind}]").check()
    for name, path in files.items():
        page.locator(f"[name={name}]").set_input_files(path)
    fill(page, "Read the files")
    fill(page, "Import")
    expect(page.get_by_text("Imported:")).to_be_visible()


def close(page, *numbers):
    page.goto("/t/stats/manage/events/")
    for number in numbers:
        page.locator(f"[name=event][value='{number}']").check()
    fill(page, "Close now")
    page.locator("[name=reason]").fill("The lecture is over.")
    page.get_by_role("button", name=re.compile("^Close")).click()


def answer(page, link, student, percentages):
    page.context.clear_cookies()
    page.goto(link)
    follow(page, "Create an account")
    fill(page, "Sign up", name=student[0].lower(), password1=PASSWORD)
    page.get_by_role("button", name="Join as").click()
    page.goto("/t/stats/forecast/")
    fill(
        page, "Save forecasts", **{f"e{n}-0": str(it) for n, it in enumerate(percentages, 1) if it}
    )
    expect(page.get_by_text(re.compile("Saved")).first).to_be_visible()


def out_of_20(percentages, outcomes):
    pairs = zip(percentages, outcomes, strict=True)
    earned = sum(1 - (it / 100 - (outcome == "yes")) ** 2 for it, outcome in pairs if it)
    return 20 * earned / len(outcomes)


@pytest.mark.long
def test_a_teacher_gets_from_a_class_list_to_marks_for_canvas(site, visitor, tmp_path):
    chance = random.Random(1)
    outcomes = list(EVENTS.values())
    said = {it: [chance.randint(5, 95) for _ in EVENTS] for it in STUDENTS}
    said[ABSENT] = [None] * len(EVENTS)
    said[LATE][0] = said[STUDENTS[0]][1] = said[BY_FORM[0]][2] = None

    site.serve()
    page = visitor()
    phone = visitor()
    page.goto(re.search(r"http\S+/setup/\S+", site.log.read_text())[0])
    fill(page, "Create the account", name="Teacher", email="t@example.org", password=PASSWORD)
    follow(page, "New tournament")
    page.get_by_text("A class", exact=True).click()
    fill(page, "Create the tournament", title="Stats")
    header = "First name", "Last name", "ID number", "Email address", "Groups"
    participants = [header, ("The", "Teacher", "", "t@example.org", ""), *STUDENTS]
    upload(page, "roster", file=write(tmp_path / "participants.csv", participants))
    for title in EVENTS:
        page.goto("/t/stats/manage/")
        follow(page, "New event")
        later = f"{datetime.now(UTC) + timedelta(days=7):%Y-%m-%d}T17:00"
        typed = {"title": title, "criteria": "The news.", "closes_at": later, "due_at": later}
        fill(page, "Save as a draft", **typed)
        expect(page.get_by_text("The draft is saved")).to_be_visible()
    follow(page, "Manage")
    follow(page, "Publish the drafts")
    fill(page, "Publish them")

    follow(page, "People")
    links = {row["email"]: row["link"] for row in downloaded(page, "Download the links")}
    for student in ON_TIME:
        answer(phone, links[student[3]], student, said[student])
    sent = f"{datetime.now(UTC):%Y/%m/%d %I:%M:%S %p} UTC"
    close(page, 1)
    answer(phone, links[LATE[3]], LATE, said[LATE])
    close(page, 2, 3)

    sheet = [("Timestamp", "Email Address", "Your name", *EVENTS)]
    for it in BY_FORM:
        address = "home@example.net" if it == OTHER_ADDRESS else it[3].title()
        sheet.append((sent, address, f"{it[0]} {it[1]}", *said[it]))
    upload(page, "contest", forecasts=write(tmp_path / "responses.csv", sheet))

    page.goto("/t/stats/manage/")
    follow(page, "Resolve them on one page")
    page.locator("[name=in_time]").check()
    for number, outcome in enumerate(outcomes, 1):
        page.locator(f"[name='{number}-outcome'][value={outcome}]").check()
    fill(page, "Resolve")

    page.goto("/t/stats/manage/")
    follow(page, "Gradebook")
    expect(page.get_by_text("No file for Canvas")).to_be_visible()
    follow(page, "likely pairs")
    fill(page, "Match ticked")
    follow(page, "Gradebook")
    fill(page, "Show", total="20")
    follow(page, f"{LATE[0]} Marsh")
    fill(page, "Excuse from what closed before they joined")
    fill(page, "Undo the excuse from event 1")
    page.get_by_label("Excuse from event 1").check()
    fill(page, "Excuse from the ticked events")
    follow(page, "Back to the gradebook")

    expected = {it[2]: out_of_20(said[it], outcomes) for it in STUDENTS}
    expected[LATE[2]] = out_of_20(said[LATE][1:], outcomes[1:])
    possible, *rows = downloaded(page, "Download for Canvas")
    assert possible["Stats: points"] == "20"
    handed_in = {row["SIS User ID"]: float(row["Stats: points"]) for row in rows}
    assert handed_in == pytest.approx(expected, abs=0.0051)
    assert [row["Section"] for row in rows] == ["A"] * SIZE + ["B"] * SIZE
