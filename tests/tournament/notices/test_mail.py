from django.core import mail

from tests.tournament.season import browser_of, work


def test_mail_flood(season, settings):
    settings.SENDS_MAIL = True
    browser_of("ann").post("/me/", {"name": "Ann", "mail_results": "on"})
    event = season.event()
    work("reminders"), work("notices")
    for update in range(40):
        season.forecast(event, ann=update / 40)
    season.close(event)
    season.resolve(event, "yes")
    work(), work()
    browser_of().post("/accounts/password/reset/", {"email": "ann@example.org"})
    subjects = [each.subject for each in mail.outbox if each.to == ["ann@example.org"]]
    assert subjects == ["Result: Will it rain?", "Password Reset Email"]
    assert [each.subject for each in mail.outbox if each.to == ["bo@example.org"]] == [
        "Events that close soon"
    ]
