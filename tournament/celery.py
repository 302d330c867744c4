"""The Celery application. Pending work is a fact in the database; these sweeps find it."""

import os
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.settings")

CLOSES_QUEUE = "closes"
"""Round draws have a queue to themselves, so that slow work never delays a close."""
SLOW_QUEUE = "slow"

SWEEPS = {
    "tournament.draws.tasks.sweep_closes": (1, CLOSES_QUEUE),
    "tournament.draws.tasks.heartbeat": (15, CLOSES_QUEUE),
    "tournament.draws.tasks.slow_heartbeat": (15, SLOW_QUEUE),
    "tournament.draws.tasks.sweep_beacons": (3, SLOW_QUEUE),
    "tournament.draws.tasks.sweep_long_draws": (1, SLOW_QUEUE),
    "tournament.draws.tasks.sweep_outlooks": (1, SLOW_QUEUE),
    "tournament.lab.tasks.sweep_advice": (0.5, SLOW_QUEUE),
    "tournament.lab.tasks.sweep_comparisons": (1, SLOW_QUEUE),
    "tournament.panels.tasks.sweep_panels": (1, SLOW_QUEUE),
    "tournament.transfer.tasks.sweep_imports": (1, SLOW_QUEUE),
    "tournament.notices.tasks.send_notices": (10, SLOW_QUEUE),
    "tournament.notices.tasks.write_reminders": (900, SLOW_QUEUE),
    "tournament.experts.tasks.forget_sessions": (3600, SLOW_QUEUE),
}

app = Celery("truecast")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    task_ignore_result=True,
    task_default_queue=SLOW_QUEUE,
    # Take a task whenever a process is free. A prefetch count would lose a slot to each
    # acknowledgement that fails while Redis is down, until the worker took nothing at all.
    worker_prefetch_multiplier=0,
    worker_disable_prefetch=True,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
    beat_schedule={
        # A sweep that has waited is stale: a newer one is behind it.
        task: {
            "task": task,
            "schedule": seconds,
            "options": {"queue": queue, "expires": 30 + seconds},
        }
        for task, (seconds, queue) in SWEEPS.items()
    },
)
app.autodiscover_tasks()


@signals.task_prerun.connect
def _check_connections(task: Any, **details: Any) -> None:
    """As before a request, so that a worker outlives a restart of the database."""
    if not task.request.is_eager:
        close_old_connections()
