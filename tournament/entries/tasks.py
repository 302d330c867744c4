from tournament.celery import sweep
from tournament.entries import organisers


@sweep(60)
def exclude_former_organisers() -> None:
    organisers.exclude_former_organisers()
