"""The ledger as a file."""

from collections.abc import Iterable, Iterator

from forecasting.receipts.records import export_lines
from tournament.tournaments.models import Tournament


def export(tournament: Tournament) -> Iterator[bytes]:
    """The ledger up to the tournament's head as loaded, however it grows meanwhile."""
    entries = tournament.entries.filter(number__lte=tournament.entry_count).order_by("number")
    return export_lines(_lines(tournament), list(entries.values_list("name", flat=True)))


def _lines(tournament: Tournament) -> Iterable[bytes]:
    for start in range(0, tournament.ledger_length, 100):
        end = min(start + 100, tournament.ledger_length)
        records = tournament.ledger.filter(seq__gt=start, seq__lte=end).order_by("seq")
        yield from (line.encode() for line in records.values_list("line", flat=True))
