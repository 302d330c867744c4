"""One week's luck often lasts into the next, so intervals take successive repeats as one draw."""

from tournament.events.models import Repetition
from tournament.tournaments.models import Tournament

_COPIES = 4


def stretches_of(tournament: Tournament) -> dict[int, tuple[int, int]]:
    """A key that successive copies share, by the event's number."""
    runs = Repetition.objects.filter(event__tournament=tournament)
    return {
        number: (pk, step // _COPIES)
        for pk, first, copies in runs.values_list("pk", "event__number", "copies")
        for step, number in enumerate([first, *copies])
    }
