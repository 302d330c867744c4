import argparse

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
    queues = options.queue or ",".join(QUEUES)
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(
        ["--quiet", "worker", f"--queues={queues}", f"--concurrency={options.concurrency}", *quiet]
    )
