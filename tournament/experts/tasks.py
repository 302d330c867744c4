from django.contrib.sessions.backends.db import SessionStore

from tournament.celery import app


@app.task
def forget_sessions() -> None:
    SessionStore.clear_expired()
