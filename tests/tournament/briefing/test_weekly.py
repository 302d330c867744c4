import json
from datetime import UTC, datetime

import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.tournament.briefing.weeks import MONTH, give_reason, trade
from tests.tournament.notices.conftest import mailing  # noqa: F401
from tests.tournament.notices.mailbox import mail_to
from tests.tournament.notices.test_destinations import CHATS, add, receiver  # noqa: F401
from tests.tournament.prices.market import live_market
from tests.tournament.season import account, browser_of, text_of, work
from tournament.briefing import weekly
from tournament.briefing.models import Follower
from tournament.experts.models import Expert
from tournament.notices.delivery import deliver, destinations_with_news
from tournament.notices.models import Topic
from tournament.tournaments.models import Tournament

pytestmark = pytest.mark.usefixtures("mailing")
MONDAY = datetime(2027, 1, 11, 7, tzinfo=UTC)


@pytest.fixture
def market(start):
    market = live_market(start)
    event = market.event(hours=MONTH, title="Will R&D <ship>?")
    trade(market, event, 0.3)
    give_reason(market, event, "bo", "Tests pass, @everyone")
    trade(market, event, 0.7)
    return market


def choose(name, weekly="on", zone="UTC"):
    browser = browser_of(name)
    browser.cookies["zone"] = zone
    return browser.post("/t/cup/briefing/mail/", {"weekly": weekly}, follow=True)


def briefings(name):
    work("write_briefings")
    return [it for it in mail_to(name) if it.subject == "Weekly briefing: The cup"]


def test_only_who_asked_gets_it_once_on_their_monday_morning(market):
    assert "Stop the mail" in text_of(choose("director", zone="America/New_York"))
    assert "/t/cup/briefing/#mail" in text_of(browser_of("director").get("/me/"))
    market.clock.move_to(MONDAY.replace(hour=11))
    assert briefings("director") == []
    trade(market, market.tournament.events.get(), 0.9)
    market.wait(hours=1)
    briefings("director")
    [message] = briefings("director")
    assert "Will R&D <ship>?\nThe price moved from 70% to 90%." in message.body
    assert "Closes Wed 3 Feb 2027, 04:00 EST. Price: 90%." in message.body
    assert briefings("ann") == []


def test_a_second_worker_with_the_same_list_writes_nothing(market, monkeypatch):
    choose("ann")
    market.clock.move_to(MONDAY)
    real = weekly.briefing_of

    def overtaken(tournament):
        monkeypatch.setattr(weekly, "briefing_of", real)
        weekly.write_briefings(tournament.pk)
        return real(tournament)

    monkeypatch.setattr(weekly, "briefing_of", overtaken)
    [message] = briefings("ann")
    assert "> Bo: Tests pass" in message.body


def test_a_week_with_no_news_sends_nothing_and_leaves_the_site_idle(market):
    choose("ann")
    market.clock.move_to(MONDAY.replace(day=18))
    assert briefings("ann") == []
    with CaptureQueriesContext(connection) as queries:
        work("write_briefings")
    assert {it["sql"].split()[0] for it in queries} <= {"SELECT", "PRAGMA"}
    assert len([it for it in queries if "briefing_follower" in it["sql"]]) == 1


def test_it_is_turned_off_on_the_page_or_from_the_mail(market):
    for name in ("ann", "bo"):
        choose(name)
    assert "no longer get" in text_of(choose("bo", "off"))
    market.clock.move_to(MONDAY)
    [message] = briefings("ann")
    browser_of().post(message.extra_headers["List-Unsubscribe"].strip("<>"))
    assert not Follower.objects.exists()
    assert len([it for it in mail.outbox if "briefing" in it.subject]) == 1


def test_whoever_can_no_longer_see_the_tournament_gets_no_more(market):
    choose("director")
    market.tournament.viewers.add(account("viewer"))
    Tournament.objects.update(visibility="private")
    choose("viewer")
    market.clock.move_to(MONDAY)
    assert len(briefings("viewer")) == 1
    assert briefings("director") == []
    assert not account("director").mail_briefings.exists()


def test_a_site_without_mail_does_not_offer_it(market, settings):
    settings.SENDS_MAIL = False
    assert "Mail it to me" not in text_of(browser_of("ann").get("/t/cup/briefing/"))
    assert "This site sends no mail" in text_of(choose("ann"))


def tell():
    for destination in list(destinations_with_news()):
        deliver(destination)


@pytest.mark.parametrize("service", [*CHATS, "webhook"])
def test_a_destination_is_told_once_a_week_with_no_name(market, receiver, service):  # noqa: F811
    add(market, service, CHATS.get(service, "http://127.0.0.1/hook"), [Topic.BRIEFING])
    tell()
    assert receiver.got == []
    market.clock.move_to(MONDAY)
    tell()
    tell()
    market.wait(weeks=1)  # one with no news
    tell()
    [told] = [json.dumps(json.loads(it.body), ensure_ascii=False) for it in receiver.got]
    assert "The price moved from 30% to 70%" in told
    assert "Tests pass" in told
    assert "Bo" not in told.replace("Bolder", "")
    assert ("@everyone" in told) == (service == "webhook")


def test_each_gets_it_in_their_own_language(market):
    choose("ann")
    choose("bo")
    Expert.objects.filter(pk=account("bo").pk).update(language="de")
    market.clock.move_to(MONDAY)
    assert "Wed 3 Feb" in briefings("ann")[-1].body
    assert "Wed" not in mail_to("bo")[-1].body
    assert "/t/cup/briefing/" in mail_to("bo")[-1].body
