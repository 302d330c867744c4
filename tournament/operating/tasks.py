from tournament.celery import CLOSES_QUEUE, sweep
from tournament.operating.heartbeat import note_heartbeat


@sweep(15, CLOSES_QUEUE)
def heartbeat() -> None:
    note_heartbeat("closes")


@sweep(15)
def slow_heartbeat() -> None:
    note_heartbeat("slow")
