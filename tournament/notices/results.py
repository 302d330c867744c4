"""What the `resolution` records have to tell."""

from collections.abc import Sequence
from typing import NamedTuple

from forecasting.receipts import records
from tournament.events.models import Event
from tournament.notices.cursors import events_of
from tournament.notices.models import Cursor, PendingNotice


class Result(NamedTuple):
    event: Event
    status: str
    outcome: str
    record: records.Settled
    is_correction: bool

    @property
    def reason(self) -> str:
        return records.in_readers_language(records.reason_in_words(self.record))


def results_in(cursor: Cursor, items: Sequence[PendingNotice]) -> list[Result]:
    """Each event's last word. A result that was taken back before anyone heard of it is none."""
    first = {item.event_number: item.seq for item in reversed(items)}
    last = {item.event_number: item.seq for item in items}
    results = []
    for number, event in sorted(events_of(cursor, items).items()):
        own = cursor.tournament.ledger.filter(kind="resolution", event_number=number)
        earlier = own.filter(seq__lt=first[number]).order_by("seq").values_list("status").last()
        stood = earlier not in (None, ("taken_back",))
        body = own.get(seq=last[number]).record.body
        if isinstance(body, records.Settled) and (stood or body.status != "taken_back"):
            results.append(Result(event, body.status, body.outcome or "", body, stood))
    return results
