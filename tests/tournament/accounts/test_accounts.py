import base64
import hmac
import json
import time

from allauth.mfa.models import Authenticator
from icalendar import Calendar

from tests.tournament.season import PASSWORD, Api, account, browser_of, text_of, work
from tournament.experts.accounts import setup_code
from tournament.experts.models import Expert
from tournament.privacy.accounts import delete_account


def sign_in(client, password=PASSWORD, email="ann@example.org"):
    return client.post("/accounts/login/", {"login": email, "password": password}, follow=True)


def is_signed_in(client):
    return client.get("/me/").status_code == 200


def one_time_code(secret):
    """RFC 6238."""
    digest = hmac.digest(base64.b32decode(secret), (int(time.time()) // 30).to_bytes(8), "sha1")
    start = digest[-1] % 16
    return f"{int.from_bytes(digest[start : start + 4]) % 2**31 % 10**6:06}"


def turn_on_second_factor():
    client = browser_of()
    sign_in(client)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": one_time_code(secret)})
    return secret


def test_the_set_up_link_works_once(db):
    url = f"/setup/{setup_code()}/"
    assert browser_of().get("/setup/guess/").status_code == 404
    browser_of().post(url, {"name": "First", "email": "first@example.org", "password": PASSWORD})
    assert Expert.objects.get().is_admin
    assert browser_of().get(url).status_code == 404


def test_an_address_is_one_account_in_any_case(db):
    for email in ("Ann@Example.org", "ann@example.org"):
        browser_of().post(
            "/accounts/signup/", {"name": "Ann", "email": email, "password1": PASSWORD}
        )
    assert (Expert.objects.get().email, Expert.objects.get().may_organise) == (
        "ann@example.org",
        False,
    )
    sign_in(client := browser_of(), email="ANN@example.org")
    assert is_signed_in(client)


def test_guessing_passwords_is_limited(season):
    client = browser_of()
    for _ in range(5):
        sign_in(client, "wrong")
    assert "Too many failed" in text_of(sign_in(client))
    assert not is_signed_in(client)


def test_two_factor_sign_in(season):
    secret = turn_on_second_factor()
    assert secret not in json.dumps(list(Authenticator.objects.values_list("data")))
    season.wait(minutes=1)
    sign_in(client := browser_of())
    assert not is_signed_in(client)
    client.post("/accounts/2fa/authenticate/", {"code": one_time_code(secret)})
    assert is_signed_in(client)


def test_an_admin_s_link_resets_a_password_without_mail(season):
    path = (
        browser_of("organiser")
        .post(f"/people/{account('ann').pk}/", {"action": "reset"})
        .context["reset_path"]
    )
    client = browser_of()
    client.post(
        client.get(path).url, {"password1": "quite another one", "password2": "quite another one"}
    )
    sign_in(client, "quite another one")
    assert is_signed_in(client)
    assert "Bad Token" in text_of(browser_of().get(path))


def test_own_data_and_calendar(season):
    event = season.event(title="Rain; or, not?\nEND:VEVENT")
    season.forecast(event, ann=0.25)
    assert browser_of("ann").get("/me/data.json").json()["forecasts"][0]["probabilities"] == [0.25]
    feed = browser_of().get(f"/calendar/{account('ann').calendar_code}/closes.ics").content
    [entry] = Calendar.from_ical(feed).walk("VEVENT")
    assert (entry["summary"], entry["dtstart"].dt) == (f"Closes: {event.title}", event.closes_at)


def test_deleting_an_account(season):
    for name in ("ann", "organiser"):
        page = browser_of(name).post("/me/delete/", {"email": f"{name}@example.org"}, follow=True)
    assert "needs an admin" in text_of(page)
    assert not Expert.objects.filter(name="Ann").exists()
    assert not season.standings()["Deleted account"].is_eligible


def test_deleted_account(start):
    season = start(rule="top-score", unit="EUR", prizes=(100,))
    season.play()
    Api("organiser")("post", "tournaments/cup/finalise/")
    work()
    delete_account(account("ann"))
    assert season.losses() == {"Deleted account": 0.01, "Bo": 0.16, "Cy": 0.64}
    assert b"Ann" not in season.export()
    assert "Ann" not in text_of(browser_of().get(f"{season.url}results/"))
    assert season.verify().draws == 2
