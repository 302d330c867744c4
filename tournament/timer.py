"""Embedded mode's stand-in for beat and the workers: the same tasks, run eagerly."""

import threading
import time

from django.db import close_old_connections

from tournament.celery import app


def start() -> None:
    """One thread for each entry of the beat schedule, so that slow work never delays a close."""
    app.loader.import_default_modules()
    for name, entry in app.conf.beat_schedule.items():
        threading.Thread(target=_repeat, args=(name, entry["schedule"]), daemon=True).start()


def _repeat(task: str, seconds: float) -> None:
    while True:
        app.tasks[task].apply()  # Celery logs a failure; the next sweep tries again
        close_old_connections()
        time.sleep(seconds)
