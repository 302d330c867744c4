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
    page.get_by_role("link", name="A live market").click()
    expect(page.get_by_label("Title")).to_have_value("Прогнозы")

    page.get_by_text("Scoring, rules and more").click()
    page.get_by_label("Rule for rounds").select_option("hedge")
    page.get_by_label("Tolerance").fill("0.1")
    page.get_by_label("Rule for rounds").select_option("elf")
    expect(page.get_by_label("Tolerance")).to_be_hidden()

    page.get_by_label("Final prize").fill("500")
    expect(page.locator("[name=required_share]")).to_have_value("")
    page.get_by_label("Expected entrants").fill("3")
    page.get_by_label("Planned events").fill("2000")
    expect(page.get_by_label("By an exactly truthful draw")).to_be_checked()
    expect(page.locator("[name=required_share]")).to_have_value("50")

    fill(page, "Create the tournament", unit="EUR")
    terms = site.api(None, "GET", "tournaments/prognozy/")["terms"]
    assert (terms["final_rule"], terms["tolerance"], terms["live_market"]) == (
        "knockout",
        None,
        True,
    )
