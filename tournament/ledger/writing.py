"""Every change that a draw depends on goes through here, under the tournament's lock."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.receipts.canonical import sha256
from forecasting.receipts.formats import write_record
from forecasting.receipts.records import FORMAT, VERSION, Body, Record, Upgraded
from forecasting.units import microseconds
from tournament.activity.differences import Difference, differences_between
from tournament.activity.log import log_action
from tournament.ledger.models import LedgerRecord
from tournament.machinery.storage import insert_rows
from tournament.tournaments.models import Tournament

if TYPE_CHECKING:
    from tournament.events.models import Event

TICK = timedelta(microseconds=1)
_COLUMNS = (
    *("tournament_id", "seq", "at", "hash"),
    *("kind", "event_number", "status"),
    *("version", "size", "line"),
)
_BUFFER_BYTES = 4 * 2**20


class Ledger:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        # Rising strictly, whatever the clocks of several machines say, so that "before this
        # draw's moment" means the same to the server now and to a verifier later.
        self.at = max(timezone.now(), tournament.ledger_at + TICK)
        self.kinds: set[str] = set()
        """Of the records written."""
        self.differences: list[Difference] = []
        self._rows: list[tuple[object, ...]] = []
        self._buffered = 0

    def not_before(self, moment: datetime) -> None:
        self.at = max(self.at, moment)

    def note(self, before: object, after: object, event: int | None = None) -> None:
        """Tells the activity log of a change that no edit in the ledger shows. Never a secret."""
        self.differences += differences_between(before, after, event)

    def append(self, body: Body) -> None:
        """The first record since an upgrade of Truecast is preceded by one that says so."""
        if self.tournament.ledger_length and self.tournament.ledger_version < VERSION:
            self._append(Upgraded(FORMAT))
        self._append(body)

    def _append(self, body: Body) -> None:
        tournament = self.tournament
        record = Record(tournament.ledger_length + 1, self.at, tournament.ledger_head, body)
        self.store(record, write_record(record))

    def store(self, record: Record, line: bytes) -> None:
        tournament, body, text = self.tournament, record.body, line.decode()
        tournament.ledger_length, tournament.ledger_head = record.seq, sha256(line)
        tournament.ledger_version = record.version
        self.kinds.add(body.kind)
        place = tournament.pk, record.seq, microseconds(record.at), tournament.ledger_head
        about = body.kind, getattr(body, "event", None), getattr(body, "status", "")
        self._rows.append((*place, *about, record.version, len(text), text))
        self._buffered += len(line)
        if self._buffered > _BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        insert_rows(LedgerRecord, _COLUMNS, self._rows)
        self._rows, self._buffered = [], 0


def _lock_and_reload(tournament: Tournament, events: Sequence["Event"]) -> None:
    """`refresh_from_db` for many, in order of id, as a batch of forecasts takes its locks."""
    rows = tournament.events.select_for_update(no_key=True).order_by("pk")
    fresh = {row.pk: row for row in rows.filter(pk__in=[it.pk for it in events])}
    for event in events:
        if event.pk not in fresh:
            raise rows.model.DoesNotExist
        vars(event).update(vars(copy(fresh[event.pk])))


@contextmanager
def writing(
    tournament: Tournament, *events: "Event", after_final: bool = False, action: str = ""
) -> Iterator[Ledger]:
    """Locks and reloads the tournament, then the events, and only then reads the clock.

    `action` says what a person did, for the activity log.
    """
    with transaction.atomic():
        tournament.refresh_from_db(from_queryset=Tournament.objects.select_for_update(no_key=True))
        if tournament.is_over and not after_final:
            raise InvalidInput("The tournament is over, so this can no longer change.")
        if events:
            _lock_and_reload(tournament, events)
        ledger, first_seq = Ledger(tournament), tournament.ledger_length + 1
        yield ledger
        ledger.flush()
        if action:
            seqs = range(first_seq, tournament.ledger_length + 1)
            log_action(action, tournament.pk, seqs, ledger.differences)
        tournament.ledger_at = ledger.at
        tournament.revise(ledger.kinds)
        tournament.save()
