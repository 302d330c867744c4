"""A form of a draft panel is open while the panel changes."""

import pytest
from django.utils.html import strip_tags

from tests.support.browser_forms import BrowserForm
from tests.tournament.panels.test_panels import URL, opening, organiser  # noqa: F401
from tests.tournament.season import text_of
from tournament.panels.models import Panel

MANAGE = URL + "manage/"
NEW_ITEMS = {"table": "item,area\nMall,900\nStall,1\n"}


@pytest.fixture
def window(organiser):  # noqa: F811
    organiser.post(MANAGE + "assign/", {"each": 1})
    return organiser


def test_the_settings_save_only_what_was_changed(window):
    form = BrowserForm(window, MANAGE + "edit/")
    Panel.objects.update(title="Newer")
    form.send(description="In euros.")
    assert Panel.objects.values_list("title", "description").get() == ("Newer", "In euros.")


def test_ticks_are_not_taken_for_items_that_replaced_those_shown(window):
    form = BrowserForm(window, MANAGE + "members/1/")
    window.post(MANAGE + "items/", NEW_ITEMS)
    assert "Now: Mall and Stall" in strip_tags(text_of(form.send(items=["1", "2"])))
    assert Panel.objects.get().members.get(number=1).items == []


@pytest.mark.parametrize(
    ("form", "path", "typed"),
    [
        ("items_form", "items/", NEW_ITEMS),
        ("size_form", "assign/", {"each": 1}),
        ("opening_form", "open/", opening("vcg/absolute")),
        ("items_form", "delete/", {}),
    ],
)
def test_assignments_made_meanwhile_are_shown_first(window, form, path, typed):
    shown = window.get(MANAGE).context[form].shown
    window.post(MANAGE + "members/1/", {"items": [1, 2]})
    assert "Now: 4 items for 3" in strip_tags(
        text_of(window.post(MANAGE + path, typed | {"shown": shown}))
    )
    assert Panel.objects.get(closes_at=None).members.get(number=1).items == [1, 2]
