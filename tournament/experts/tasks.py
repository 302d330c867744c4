from django.contrib.sessions.backends.db import SessionStore

from tournament.celery import sweep


@sweep(3600)
def forget_sessions() -> None:
    SessionStore.clear_expired()
