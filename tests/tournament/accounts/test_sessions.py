from django.contrib.sessions.backends import db
from django.test import Client

from tests.tournament.accounts.signing_in import is_signed_in
from tests.tournament.season import account, browser_of
from tournament.experts.models import Expert
from tournament.experts.sessions import SessionStore


def test_a_session_ends_after_two_weeks(clock):
    client = browser_of("ann")
    clock.shift(14 * 86400 - 1)
    assert is_signed_in(client)
    clock.shift(1)
    assert not is_signed_in(client)


def test_a_key_that_the_client_made_up_is_not_adopted(clock):
    session = SessionStore("chosenbytheclient")
    session["a"] = 1
    session.save()
    assert session.session_key != "chosenbytheclient"


def test_a_session_that_django_s_own_store_saved_is_read(clock):
    (old := db.SessionStore())["a"] = 1
    old.save()
    assert SessionStore(old.session_key)["a"] == 1


def test_a_session_from_0_1_stays_signed_in(clock):
    client = Client()
    client.force_login(account("ann"), "allauth.account.auth_backends.AuthenticationBackend")
    assert is_signed_in(client)


def test_a_deactivated_account_is_signed_out(clock):
    client = browser_of("ann")
    Expert.objects.update(is_active=False)
    assert not is_signed_in(client)
