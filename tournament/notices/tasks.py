from django.conf import settings

from tournament.celery import app
from tournament.notices import writing
from tournament.notices.sending import send_outbox


@app.task
def send_notices() -> None:
    writing.write_news()
    send_outbox()


@app.task
def write_reminders() -> None:
    if settings.SENDS_MAIL:
        writing.write_reminders()
