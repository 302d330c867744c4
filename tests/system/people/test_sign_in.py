"""Mail and OpenID Connect, against servers on loopback."""

import email
import email.policy
import re
import time
from urllib.parse import parse_qs, urlsplit

import jwt
import requests
from aiosmtpd.controller import Controller

from tests.support.loopback import json_server
from tests.support.services import free_port, wait_for


def post(session, url, **form):
    session.get(url)
    return session.post(url, form | {"csrfmiddlewaretoken": session.cookies["csrftoken"]})


def test_an_invite_and_a_confirmation_arrive_by_smtp(site):
    inbox = []

    class Keeper:
        async def handle_DATA(self, server, session, envelope):
            inbox.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    def link(kind):
        return wait_for(
            lambda: re.search(
                rf"http\S+/{kind}/\S+", "".join(each.get_content() for each in inbox)
            ),
            "mail",
        )[0]

    server = Controller(Keeper(), hostname="127.0.0.1", port=free_port())
    server.start()
    try:
        site.environment |= {
            "TRUECAST_SMTP_URL": f"smtp+plain://127.0.0.1:{server.port}",
            "TRUECAST_URL": site.url,
            "TRUECAST_MAIL_FROM": "cup@example.org",
        }
        site.serve()
        site.found_cup()
        site.api("organiser", "PATCH", "tournaments/cup/", {"title": "Cup\nBcc: x@example.org"})
        site.api("organiser", "POST", "tournaments/cup/invites/", {"emails": ["di@example.org"]})
        session = requests.Session()
        post(
            session,
            f"{site.url}/accounts/signup/",
            name="Di",
            email="di@example.org",
            password1="a long password",
        )
        post(session, link("confirm-email"))
        assert "You are in" in post(session, link("invite")).text
        assert [(each["To"], each["Bcc"]) for each in inbox] == [("di@example.org", None)] * 2
    finally:
        server.stop()


def test_single_sign_on_makes_accounts_and_says_when_its_provider_is_down(site):
    person = {"sub": "7", "email": "di@example.org", "email_verified": True, "name": "Di"}

    def provider(path, body):
        if not person:
            return None
        if path == "/token":
            assert parse_qs(body).keys() >= {"code", "code_verifier"}
            claims = person | {"iss": issuer, "aud": "truecast", "exp": int(time.time()) + 60}
            return {
                "access_token": "a",
                "token_type": "Bearer",
                "id_token": jwt.encode(claims, "k" * 32),
            }
        endpoints = {
            f"{name}_endpoint": f"{issuer}/{name}"
            for name in ("authorization", "token", "userinfo")
        }
        return (
            person
            if path == "/userinfo"
            else endpoints | {"issuer": issuer, "jwks_uri": f"{issuer}/keys"}
        )

    def sign_in():
        session = requests.Session()
        assert "Single sign-on" in session.get(f"{site.url}/accounts/login/").text
        asked = parse_qs(urlsplit(post(session, f"{site.url}/accounts/oidc/sso/login/").url).query)
        return session, session.get(
            asked["redirect_uri"][0], params={"code": "c", "state": asked["state"]}
        )

    with json_server(provider) as issuer:
        site.environment |= {
            "TRUECAST_OIDC_URL": issuer,
            "TRUECAST_OIDC_CLIENT_ID": "truecast",
            "TRUECAST_OIDC_CLIENT_SECRET": "s",
            "TRUECAST_PASSWORD_SIGNUP": "false",
        }
        site.serve()
        session, signup = sign_in()
        post(session, signup.url, name="Di Nickname", email=person["email"])
        assert "Di Nickname" in sign_in()[1].text
        assert "password1" not in requests.get(f"{site.url}/accounts/signup/").text
        person.clear()
        refusal = post(requests.Session(), f"{site.url}/accounts/oidc/sso/login/")
        assert (refusal.status_code, "cannot be reached" in refusal.text) == (503, True)
