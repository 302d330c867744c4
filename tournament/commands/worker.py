import argparse
import os
import sys

from django.conf import settings
from django.db import connections

from forecasting.errors import InvalidInput
from tournament.celery import CLOSES_QUEUE, SLOW_QUEUE, app
from tournament.commands.site import migrate

QUEUES = [CLOSES_QUEUE, SLOW_QUEUE]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        choices=QUEUES,
        help="default: both; run one worker for each so that slow work never delays a close",
    )
    parser.add_argument("--concurrency", type=int, default=2, help="processes (default: 2)")


def require_broker() -> None:
    if settings.IS_EMBEDDED:
        raise InvalidInput(
            "This needs REDIS_URL. Without it, `truecast serve` does the background work."
        )


def run(options: argparse.Namespace) -> None:
    require_broker()
    migrate()
    connections.close_all()  # the worker's processes must not inherit them
    worker = app.Worker(
        queues=[options.queue] if options.queue else QUEUES,
        concurrency=options.concurrency,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    if worker.exitcode:  # Redis was lost: start afresh, and wait for it
        os.execv(sys.executable, sys.orig_argv)
