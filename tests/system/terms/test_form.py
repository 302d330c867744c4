import re

from playwright.sync_api import expect

from tests.support.browser import fill


def test_the_form_follows_what_an_organiser_types(site, visitor):
    site.serve()
    page = visitor()
    page.goto(re.search(r"http\S+/setup/\S+", site.log.read_text())[0])
    fill(page, "Create the account", name="Org", email="o@example.org", password="a long password")
    page.goto("/new/")
    page.get_by_label("Title").fill("Прогнозы")
    page.get_by_role("button", name="A live market").click()
    expect(page.get_by_label("Title")).to_have_value("Прогнозы")

    page.get_by_text("Scoring, rules and more").click()
    page.get_by_label("Rule for rounds").select_option("hedge")
    page.get_by_label("Tolerance").fill("0.1")
    page.get_by_label("Rule for rounds").select_option("elf")
    expect(page.get_by_label("Tolerance")).to_be_hidden()

    page.get_by_label("Final prize").fill("500\n300")
    page.get_by_label("Expected entrants").fill("300")
    expect(page.locator("#figures-case")).to_contain_text("for 300 entrants, 50 events and 800")
    fill(page, "Create the tournament", unit="EUR")
    expect(page.locator("main")).to_contain_text("choose between the best in order and a draw")

    page.get_by_label("Ranked prizes: the best").check()
    fill(page, "Create the tournament")
    terms = site.api(None, "GET", "tournaments/prognozy/")["terms"]
    assert (terms["final_rule"], terms["tolerance"], terms["blind_share"]) == (
        "top-score",
        None,
        50,
    )
