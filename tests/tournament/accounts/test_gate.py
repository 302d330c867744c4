"""A site that requires signing in, tried on every route."""

from urllib.parse import quote

import pytest
from django.urls import get_resolver

from tests.tournament.accounts.signing_in import is_signed_in, sign_in, sign_up
from tests.tournament.every_url import filled, routes
from tests.tournament.notices.mailbox import link_in, mail_to
from tests.tournament.season import Api, account, browser_of, text_of
from tournament.experts.accounts import setup_code

OPEN = {"language/", "logo", "setup/<slug:code>/", "unsubscribe/<str:code>/"}
"""Beside allauth's, which are about signing in."""


@pytest.fixture(autouse=True)
def closed_site(settings, clock):
    settings.REQUIRE_SIGN_IN = True


def is_turned_away(method, url):
    reply = browser_of().generic(method, url)
    if url.startswith("/api/"):
        return reply.status_code == 401 and "only those who sign in" in text_of(reply)
    return reply.get("Location") == f"/accounts/login/?next={quote(url)}"


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_stranger_is_turned_away_from_every_route(season, method):
    season.play()
    found = {
        route
        for route in routes(get_resolver().url_patterns)
        if not route.startswith("accounts/") and not is_turned_away(method, next(filled(route)))
    }
    assert found == OPEN


def test_a_calendar_s_own_address_needs_signing_in_too():
    url = f"/calendar/{account('ann').calendar_code}/closes.ics"
    assert is_turned_away("GET", url)
    assert "cannot subscribe" in text_of(browser_of("ann").get("/me/"))
    assert "VCALENDAR" in text_of(browser_of("ann").get(url))


@pytest.mark.parametrize(
    "url", ["/healthz", "/readyz", "/static/truecast/base.css", "/accounts/password/reset/"]
)
def test_probes_static_files_and_the_way_in_stay_open(url):
    assert browser_of().get(url).status_code == 200


def test_the_first_admin_can_be_made():
    assert "password" in text_of(browser_of().get(f"/setup/{setup_code()}/"))


def test_people_can_sign_up_confirm_and_sign_in(mailing):
    sign_up("ann")
    phone = browser_of()
    phone.post(link_in(mail_to("ann")[0]))
    assert is_signed_in(sign_in(phone).client)


@pytest.mark.parametrize("url", ["/api/v1/tournaments/cup/", "/t/cup/leaderboard.csv"])
def test_a_token_gets_in_until_it_is_revoked(season, url):
    program = Api("ann", "forecast").client
    assert program.get(url).status_code == 200
    account("ann").tokens.all().delete()
    assert "was revoked" in text_of(program.get(url))


def test_a_browser_at_the_api_s_docs_is_sent_to_sign_in():
    reply = browser_of().get("/api/v1/docs/", headers={"Accept": "text/html"})
    assert reply.url == "/accounts/login/?next=/api/v1/docs/"


def test_no_shared_cache_may_keep_an_event_s_card(season):
    season.event()
    card = browser_of("ann").get(f"{season.url}e/1/card.png")
    assert card["Content-Type"] == "image/png"
    assert card["Cache-Control"] == "max-age=300, private"
