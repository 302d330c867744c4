"""What happened to events after they were published, as the public ledger tells it.

A record holds only new values, so the old ones come from the event's earlier records.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from forecasting.receipts import records
from tournament.activity.differences import Difference, differences_between
from tournament.ledger.models import LedgerRecord
from tournament.tournaments.models import Tournament

_KINDS = "edit", "options", "again", "resolution"
_EDITED = "title", "criteria", "description", "closes_at", "due_at", "unit", "group"
_ROWS_IN_MEMORY = 50


@dataclass(frozen=True)
class PastChange:
    event: int
    record: records.Record
    differences: list[Difference]
    """A result has these only if it replaces another."""


def records_of_changes(tournament: Tournament) -> QuerySet[LedgerRecord]:
    return tournament.ledger.filter(kind__in=_KINDS)


def past_changes(tournament: Tournament, seqs: Collection[int]) -> Iterator[PastChange]:
    """Oldest first. `seqs` are some of `records_of_changes`."""
    if not seqs:
        return
    wanted = tournament.ledger.filter(seq__in=seqs).values_list("event_number", "kind")
    edited = {number for number, kind in wanted if kind == "edit"}
    settled = {number for number, kind in wanted if kind == "resolution"}
    rows = tournament.ledger.filter(
        Q(seq__in=seqs)
        | Q(kind__in=["event", "edit"], event_number__in=edited)
        | Q(kind="resolution", event_number__in=settled),
        seq__lte=max(seqs),
    )
    stood: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in rows.order_by("seq").iterator(_ROWS_IN_MEMORY):
        assert row.event_number
        number, record = row.event_number, row.record
        stated = _stated_by(record.body)
        if row.seq in seqs:
            yield PastChange(number, record, differences_between(stood[number], stated, number))
        stood[number] |= stated
        if row.status == "taken_back":
            stood[number].pop("result")
        if row.status in ("taken_back", "annulled"):
            stood[number].pop("known_at", None)


def _stated_by(body: records.Body) -> dict[str, Any]:
    match body:
        case records.Published() | records.Edited():
            return {name: it for name in _EDITED if (it := getattr(body, name)) is not None}
        case records.Settled(status=status, outcome=outcome, known_at=known_at):
            return {"result": (status, outcome)} | ({"known_at": known_at} if known_at else {})
    return {}
