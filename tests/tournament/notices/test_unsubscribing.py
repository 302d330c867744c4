import pytest
from django.core import mail
from django.test import Client

from tests.tournament.notices.mailbox import deliver, mail_to
from tests.tournament.season import account, text_of, work
from tournament.draws.finalising import finalise
from tournament.entries.applicants import _tell_organisers
from tournament.outbox.subscriptions import MailKind

ONE_CLICK = {"List-Unsubscribe": "One-Click"}


@pytest.fixture
def season(start, mailing):
    return start(rule="top-score", unit="EUR", prizes=(100_00,))


def link_of(message):
    return message.extra_headers["List-Unsubscribe"].strip("<>")


def turned_off(name):
    expert = account(name)
    return [kind for kind in MailKind if not getattr(expert, kind)]


def one_click(url):
    """As a mail provider sends it."""
    return Client(enforce_csrf_checks=True).post(url, ONE_CLICK)


@pytest.mark.parametrize(
    ("name", "cause", "kind"),
    [
        ("bo", lambda it: it.play(), MailKind.RESULTS),
        ("bo", lambda it: (it.event(), work("write_new_events")), MailKind.NEW_EVENTS),
        ("bo", lambda it: (it.event(), work("write_reminders")), MailKind.REMINDERS),
        ("organiser", lambda it: _tell_organisers(it.tournament), MailKind.REMINDERS),
    ],
)
def test_one_click_turns_off_that_kind_of_mail_for_that_person(season, name, cause, kind):
    cause(season)
    [message] = mail_to(name)
    assert message.extra_headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert "no longer sends you this kind of mail" in text_of(one_click(link_of(message)))
    assert (turned_off(name), turned_off("ann")) == ([kind], [])


def test_opening_the_link_only_asks(season):
    season.play()
    page = Client().get(link_of(mail_to("bo")[0]))
    assert "this kind of mail? <strong>Results and corrections" in text_of(page)
    assert turned_off("bo") == []


def test_a_link_cannot_be_changed_to_another_account(season):
    season.play()
    url = link_of(mail_to("bo")[0]).replace(f".{account('bo').pk}.", f".{account('ann').pk}.")
    assert "This link does not work" in one_click(url).text
    assert turned_off("ann") == []


def test_mail_that_still_waits_is_not_sent_after_it(season):
    season.play()
    url = link_of(mail_to("bo")[0])
    season.play()
    work("write_news")
    one_click(url)
    assert (len(mail_to("bo")), len(mail_to("ann"))) == (1, 2)


def test_mail_about_a_prize_offers_no_way_to_turn_it_off(season):
    season.play(ann=0.9, bo=0.5)
    finalise(season.tournament)
    work("draws")
    assert "List-Unsubscribe" not in mail_to("ann")[-1].extra_headers
    assert "mail_results" in link_of(mail_to("bo")[-1])


def test_one_click_is_offered_only_over_https(season, settings):
    settings.SITE_URL = "http://cup.example.org"
    season.play()
    deliver()
    assert link_of(mail.outbox[0]).startswith("http://cup.example.org/unsubscribe/")
    assert "List-Unsubscribe-Post" not in mail.outbox[0].extra_headers
