from django.conf import settings

from tournament.celery import sweep
from tournament.notices import writing
from tournament.notices.sending import send_outbox


@sweep(10)
def send_notices() -> None:
    writing.write_news()
    send_outbox()


@sweep(900)
def write_reminders() -> None:
    if settings.SENDS_MAIL:
        writing.write_reminders()
