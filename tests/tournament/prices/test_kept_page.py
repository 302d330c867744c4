"""An event's page is kept for strangers, and still shows each change at once."""

import pytest

from tests.tournament.prices.market import everyone, live_market
from tests.tournament.season import account, browser_of, text_of, work
from tournament.branding.identity import set_identity
from tournament.comments import posting
from tournament.comments.models import Kind
from tournament.events.models import Event
from tournament.tournaments.remembering import forget_all


@pytest.fixture
def market(start):
    return live_market(start)


@pytest.fixture
def event(market):
    event = market.event(hours=20 / 3600)
    market.forecast(event, **everyone(0.7))
    work()
    return event


def page():
    return text_of(browser_of().get("/t/cup/e/1/"))


def assert_shown_at_once(change):
    before = page()
    change()
    after = page()
    forget_all()
    assert before != after == page()


def test_a_second_stranger_costs_three_queries(event, django_assert_num_queries):
    first = page()
    with django_assert_num_queries(3):
        assert page() == first


def test_it_follows_the_price_the_clock_and_the_site_s_name(market, event):
    market.forecast(event, **everyone(0.3))
    assert_shown_at_once(lambda: work("prices"))
    assert_shown_at_once(lambda: set_identity("Another name", "", None))
    assert_shown_at_once(lambda: market.wait(seconds=25))
    work("closes")
    assert_shown_at_once(lambda: work("prices"))


def test_it_follows_the_comments(event):
    organiser = account("organiser")
    fresh = Event.objects.get()
    assert_shown_at_once(lambda: posting.comment(fresh, organiser, "Mind.", Kind.CLARIFICATION))
    written = fresh.comments.get()
    assert "csrf" not in page()
    assert_shown_at_once(lambda: posting.edit(written, organiser, "Mind the gap."))
    assert_shown_at_once(lambda: posting.set_hidden(written, hidden=True))
    assert_shown_at_once(lambda: posting.set_hidden(written, hidden=False))
    assert_shown_at_once(lambda: posting.delete(written, organiser))
