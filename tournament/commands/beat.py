import argparse
from typing import Any

from celery.beat import Scheduler
from django.conf import settings
from redis import Redis

from tournament.celery import app
from tournament.commands.worker import require_broker

QUEUE_LENGTH = 2000


class BoundedScheduler(Scheduler):
    """Drops the oldest messages while no worker takes them. Each is only a hint of due work."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._redis = Redis.from_url(settings.CELERY_BROKER_URL, socket_timeout=5)
        super().__init__(*args, **kwargs)

    def apply_async(self, entry: Any, *args: Any, **kwargs: Any) -> Any:
        sent = super().apply_async(entry, *args, **kwargs)
        self._redis.ltrim(entry.options["queue"], 0, QUEUE_LENGTH - 1)
        return sent


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It keeps no state, and running two is harmless."


def run(options: argparse.Namespace) -> None:
    require_broker()
    app.start(["--quiet", "beat", f"--scheduler={__name__}:{BoundedScheduler.__name__}"])
