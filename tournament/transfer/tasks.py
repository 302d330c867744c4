from tournament.celery import app, sweep
from tournament.leases import leased, take_lease
from tournament.transfer.imports import State, advance, forget_old_imports
from tournament.transfer.models import Import


@sweep(1)
def sweep_imports() -> None:
    forget_old_imports()
    waiting = Import.objects.filter(state__in=[State.READING, State.STORING])
    for job_id in waiting.values_list("pk", flat=True):
        if take_lease(waiting.filter(pk=job_id)):
            advance_import.delay(job_id)


@app.task
def advance_import(job_id: int) -> None:
    jobs = Import.objects.filter(pk=job_id)
    with leased(jobs):
        for job in jobs:
            advance(job)
