"""A tournament remembers the zone of its files, so that they give the same times again."""

from collections.abc import Iterable

from forecasting.files.reading import Reading
from tournament.events.models import FileZone
from tournament.tournaments.models import Tournament


def zones_of(tournament: Tournament) -> list[str]:
    """In the order of their first use."""
    return list(tournament.file_zones.order_by("pk").values_list("name", flat=True))


def remember_zones(tournament: Tournament, readings: Iterable[Reading]) -> None:
    used = [FileZone(tournament=tournament, name=it.zone) for it in readings if it.zone]
    FileZone.objects.bulk_create(used, ignore_conflicts=True)
