"""A tournament's interventions, as `verify` would list them from its export."""

from collections.abc import Iterator

from django.db.models import Count, F, Q

from forecasting.receipts.interventions import Intervention, Interventions, held_back
from forecasting.units import Ints, microseconds
from tournament.draws.history import admissions_of, forecasters_of
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered

_BYTES_FOR_ONE = 400
_ROWS_AT_ONCE = 20


def interventions_of(tournament: Tournament) -> list[Intervention]:
    return remembered(
        tournament,
        "interventions",
        lambda: _read(tournament),
        lambda found: _BYTES_FOR_ONE * len(found),
        stamp=tournament.ledger_head,
    )


def left_out(tournament: Tournament) -> list[int]:
    """The applicants who forecast a closed event, and are declined or still wait."""
    waiting = tournament.entries.filter(is_waiting=True, excluded_at=None)
    return sorted(_held_back(tournament).intersection(waiting.values_list("number", flat=True)))


def _read(tournament: Tournament) -> list[Intervention]:
    """It skips the events that ran their ordinary course, whose results are most of a ledger."""
    ledger, found = tournament.ledger.filter(seq__lte=tournament.ledger_length), Interventions()
    of_events = Q(kind__in=found.OF_EVENTS, event_number__in=_unusual_events(tournament))
    rows = ledger.filter(of_events | Q(kind__in=found.OTHERS)).order_by("seq")
    for row in rows.iterator(_ROWS_AT_ONCE):
        found.follow(row.record)
    return found.listed(_held_back(tournament))


def _unusual_events(tournament: Tournament) -> set[int | None]:
    changes = tournament.ledger.filter(kind__in=["edit", "resolution"]).values("event_number")
    changed = changes.annotate(all=Count("pk"), resolved=Count("pk", filter=Q(status="resolved")))
    others = tournament.events.filter(Q(known_at__lt=F("closes_at")) | ~Q(group=""))
    return {
        *changed.exclude(all=1, resolved=1).values_list("event_number", flat=True),
        *others.values_list("number", flat=True),
    }


def _held_back(tournament: Tournament) -> set[int]:
    closed = tournament.events.filter(is_unsealed=True).select_related("summary")
    columns = "tournament", "closes_at", "is_unsealed", "merged_entries", "late_entries"

    def closes() -> Iterator[tuple[int, Ints]]:
        for event in closed.only(*columns, "summary__forecasters").iterator(_ROWS_AT_ONCE):
            yield microseconds(event.closes_at), forecasters_of(event)

    return held_back(admissions_of(tournament), closes())
