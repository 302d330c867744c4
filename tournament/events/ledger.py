"""Every change that a draw depends on goes through here, under the tournament's lock."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.receipts.canonical import canonical, sha256
from forecasting.receipts.records import Body, Record, export_lines
from forecasting.units import microseconds
from tournament.events.models import Event, LedgerRecord, Tournament
from tournament.storage import insert_rows

TICK = timedelta(microseconds=1)
_COLUMNS = ("tournament_id", "seq", "kind", "event_number", "at", "hash", "line")
_BUFFER_BYTES = 4 * 2**20


class Ledger:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        # Rising strictly, whatever the clocks of several machines say, so that "before this
        # draw's moment" means the same to the server now and to a verifier later.
        self.at = max(timezone.now(), tournament.ledger_at + TICK)
        self._rows: list[tuple[object, ...]] = []
        self._buffered = 0

    def not_before(self, moment: datetime) -> None:
        self.at = max(self.at, moment)

    def append(self, body: Body) -> None:
        tournament = self.tournament
        record = Record(tournament.ledger_length + 1, self.at, tournament.ledger_head, body)
        self.store(record, canonical(record))

    def store(self, record: Record, line: bytes) -> None:
        tournament, body = self.tournament, record.body
        tournament.ledger_length, tournament.ledger_head = record.seq, sha256(line)
        place = (tournament.pk, record.seq, body.kind, getattr(body, "event", None))
        self._rows.append((*place, microseconds(record.at), tournament.ledger_head, line.decode()))
        self._buffered += len(line)
        if self._buffered > _BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        insert_rows(LedgerRecord, _COLUMNS, self._rows)
        self._rows, self._buffered = [], 0


@contextmanager
def writing(tournament: Tournament, *events: Event, after_final: bool = False) -> Iterator[Ledger]:
    """Locks and reloads the tournament, then the events, and only then reads the clock."""
    with transaction.atomic():
        tournament.refresh_from_db(from_queryset=Tournament.objects.select_for_update(no_key=True))
        if tournament.is_over and not after_final:
            raise InvalidInput("The tournament is over, so this can no longer change.")
        for event in sorted(events, key=lambda each: each.pk):
            event.refresh_from_db(from_queryset=Event.objects.select_for_update(no_key=True))
            event.tournament = tournament
        ledger = Ledger(tournament)
        yield ledger
        ledger.flush()
        tournament.ledger_at = ledger.at
        tournament.revision += 1
        tournament.save()


def lock_events(events: QuerySet[Event]) -> None:
    """In order of id, as a batch of forecasts takes them, so that the two cannot deadlock."""
    list(events.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def export(tournament: Tournament) -> Iterator[bytes]:
    """The ledger up to the tournament's head as loaded, however it grows meanwhile."""
    entries = tournament.entries.filter(number__lte=tournament.entry_count).order_by("number")
    return export_lines(_lines(tournament), list(entries.values_list("name", flat=True)))


def _lines(tournament: Tournament) -> Iterable[bytes]:
    for start in range(0, tournament.ledger_length, 100):
        end = min(start + 100, tournament.ledger_length)
        records = tournament.ledger.filter(seq__gt=start, seq__lte=end).order_by("seq")
        yield from (line.encode() for line in records.values_list("line", flat=True))
