"""The Celery application, which carries jobs from beat to the workers."""

import os

from celery import Celery

from tournament.machinery.sweeps import Key, all_sweeps

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every page into each worker

app = Celery("truecast")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    # A pool of threads that has reached a limit is slow to ask for more. A job that waits in a
    # busy worker is sent again, so an idle one gets it too.
    worker_prefetch_multiplier=0,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
)


@app.task
def run_job(sweep: str, key: Key) -> None:
    all_sweeps()[sweep].run(key)
