import argparse
import threading

from django.conf import settings
from django.db import connections
from redis import Redis

from forecasting.errors import InvalidInput
from tournament.celery import app, run_job
from tournament.commands.site import migrate
from tournament.machinery.scheduler import run_schedulers
from tournament.machinery.sweeps import WORKERS, Key, Sweep, all_sweeps

QUEUE_LENGTH = 2000
"""While no worker takes them, the oldest messages are dropped. Each is only a hint of due work."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        choices=WORKERS,
        help="default: both; run one worker for each so that slow work never delays a close",
    )
    parser.add_argument(
        "--concurrency", type=int, help="jobs at once (default: one more than its queues)"
    )
    parser.add_argument(
        "--beat", action="store_true", help="do the work of `truecast beat` too, and save a process"
    )


def require_broker() -> None:
    if settings.IS_EMBEDDED:
        raise InvalidInput(
            "This needs REDIS_URL. Without it, `truecast serve` does the background work."
        )


def send_due_jobs() -> None:
    redis = Redis.from_url(settings.CELERY_BROKER_URL, socket_timeout=5)

    def send(sweep: Sweep, key: Key) -> None:
        # A message that has waited is stale: if its work is still due, a newer one is behind it.
        run_job.apply_async((sweep.name, key), queue=sweep.queue, expires=30 + sweep.every)
        redis.ltrim(sweep.queue, 0, QUEUE_LENGTH - 1)

    run_schedulers(send)


def run(options: argparse.Namespace) -> None:
    require_broker()
    migrate()
    connections.close_all()
    all_sweeps()  # now, or the first close would wait while they load
    if options.beat:
        threading.Thread(target=send_due_jobs, daemon=True).start()
    queues = WORKERS[options.queue] if options.queue else sum(WORKERS.values(), ())
    threads = options.concurrency or len(queues) + 1
    work = [f"--queues={','.join(queues)}", "--pool=threads", f"--concurrency={threads}"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *work, *quiet])
