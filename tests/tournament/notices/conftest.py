import pytest


@pytest.fixture
def mailing(settings):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://cup.example.org"
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
