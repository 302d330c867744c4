"""Which language a page or a mail is in, and what never changes with it."""

import pytest
from django.test import Client

from tests.tournament.notices.mailbox import mail_to
from tests.tournament.season import Api, account, browser_of, text_of, work


def speaking(language, name=None):
    client = browser_of(name)
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    return client


def language_of(response):
    assert f'<html lang="{response["Content-Language"]}">' in text_of(response)
    return response["Content-Language"]


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("de-AT,de;q=0.9", "de"),
        ("es-MX", "es"),
        ("zh-CN", "zh-hans"),
        ("fr,de;q=0.5", "de"),
        ("fr", "en"),
    ],
)
def test_a_page_follows_the_browser(db, asked, given):
    response = speaking(asked).get("/")
    assert language_of(response) == given
    assert "Accept-Language" in response["Vary"]


def test_a_stranger_s_choice_wins_over_their_browser(db):
    client = speaking("de")
    assert client.post("/language/?next=/honesty/", {"language": "es"}).url == "/honesty/"
    assert language_of(client.get("/")) == "es"


def test_an_expert_s_choice_follows_them_to_another_browser(db):
    speaking("de", "ann").post("/language/", {"language": "es"})
    assert language_of(speaking("de", "ann").get("/")) == "es"


def test_an_unknown_language_cannot_be_chosen(db):
    client = speaking("de", "ann")
    client.post("/language/", {"language": "xx"})
    assert language_of(client.get("/")) == "de"


def test_organisers_pages_and_the_api_stay_in_english(season):
    assert language_of(speaking("de", "organiser").get("/t/cup/manage/")) == "en"
    assert language_of(speaking("de", "ann").get("/t/cup/manage/")) == "de"
    api = Api("ann")
    api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    event = season.event()
    forecast = {"event": event.number, "probability": 0.5, "rationale": "\0"}
    refusal = api("post", "tournaments/cup/forecasts/", forecast, expect=400)
    assert "null character" in str(refusal)


def test_each_mail_is_in_its_recipient_s_language(start, settings):
    settings.SENDS_MAIL = True
    season = start()
    speaking("de", "ann").get("/")
    speaking("de", "bo").post("/language/", {"language": "es"})
    speaking("de", "bo").get("/")
    work()
    season.play()
    results = [mail_to(name)[-1].subject for name in ("ann", "bo", "cy")]
    assert results == [f"{it}: Will it rain?" for it in ("Ergebnis", "Resultado", "Result")]


def test_a_program_that_names_no_language_leaves_the_mail_s_alone(db):
    speaking("de", "ann").get("/")
    browser_of("ann").get("/")
    assert account("ann").language == "de"


def test_a_refusal_before_any_view_is_translated(db):
    response = Client(headers={"Accept-Language": "de"}).post("/", {"text": "x" * 2**19})
    assert response.status_code == 413
    assert "256 KB" in text_of(response)
    assert "Sign in" not in text_of(response)
