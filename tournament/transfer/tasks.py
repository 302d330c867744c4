from django.utils import timezone

from tournament.celery import IMPORTS_QUEUE, app, sweep
from tournament.leases import leased, take_lease
from tournament.transfer import imports, staging, steps
from tournament.transfer.models import Import

_AT_ONCE = 2
"""So that imports leave processes free for the other slow work."""


@sweep(1)
def sweep_imports() -> None:
    waiting = Import.objects.filter(state__in=[Import.State.READING, Import.State.STORING])
    for job_id, attempts in waiting.order_by("pk").values_list("pk", "attempts"):
        job = waiting.filter(pk=job_id, attempts=attempts)
        if waiting.filter(leased_until__gt=timezone.now()).count() < _AT_ONCE and take_lease(job):
            if attempts < imports.MOST_ATTEMPTS:
                advance_import.delay(job_id, attempts)
            else:
                imports.give_up(job)


@app.task(queue=IMPORTS_QUEUE)
def advance_import(job_id: int, attempts: int = 0) -> None:
    """The attempt is counted first, since a process that is killed can record nothing."""
    job = Import.objects.filter(pk=job_id, state__in=[Import.State.READING, Import.State.STORING])
    if job.filter(attempts=attempts).update(attempts=attempts + 1):
        with leased(job.filter(attempts=attempts + 1)) as progress:
            for found in job:
                steps.advance(found, progress)


@sweep(60, IMPORTS_QUEUE)
def clear_up_imports() -> None:
    imports.forget_old_imports()
    staging.discard_abandoned()
