from tournament.celery import sweep
from tournament.events.models import Event
from tournament.resolution.verdicts import annul_moot_events


@sweep(5)
def sweep_conditions() -> None:
    annul_moot_events(Event.objects.filter(tournament__is_staged=False))
