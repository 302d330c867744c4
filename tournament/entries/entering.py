"""Entering a tournament, and being excluded from its draws."""

from collections.abc import Sequence

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.text import fold
from forecasting.receipts import records
from tournament.entries.models import Entry
from tournament.experts.models import Expert
from tournament.ledger.writing import Ledger, writing
from tournament.storage import BATCH_ROWS
from tournament.texts import check_text
from tournament.tournaments.models import Tournament

ORGANISERS_CANNOT_WIN = "Organisers may forecast, but cannot win."
BOTS_CANNOT_WIN = "Bots may forecast in this tournament, but cannot win."
AFTER_THE_ROSTER = "Joined after the roster was fixed, so forecasts for the leaderboard only."
_CODES = {
    ORGANISERS_CANNOT_WIN: "organiser",
    BOTS_CANNOT_WIN: "bot",
    AFTER_THE_ROSTER: "after_roster",
}


def add_entries(ledger: Ledger, entries: Sequence[Entry]) -> None:
    tournament = ledger.tournament
    limits.check_size(tournament.entry_count + len(entries), tournament.event_count)
    for entry in entries:
        tournament.entry_count += 1
        entry.tournament, entry.number = tournament, tournament.entry_count
        entry.joined_at, entry.search_name = ledger.at, fold(entry.name)
    Entry.objects.bulk_create(entries, BATCH_ROWS)
    if entries:
        ledger.append(records.Joined(len(entries)))


def enter(ledger: Ledger, expert: Expert) -> Entry:
    """Admits an expert, with no questions asked. Entering twice gives the same entry."""
    tournament = ledger.tournament
    if existing := tournament.entries.filter(expert=expert).first():
        return existing
    started = tournament.starts_at is not None and tournament.starts_at <= ledger.at
    if started and tournament.terms.asks_one_expert:
        raise InvalidInput("This tournament's roster was fixed when its first event opened.")
    entry = Entry(expert=expert, name=expert.name, is_bot=expert.is_bot)
    add_entries(ledger, [entry])
    tournament.join_requests.filter(expert=expert).delete()
    if tournament.organisers.filter(pk=expert.pk).exists():
        exclude_entry(ledger, entry, ORGANISERS_CANNOT_WIN)
    elif expert.is_bot and not tournament.bots_can_win:
        exclude_entry(ledger, entry, BOTS_CANNOT_WIN)
    elif started and tournament.terms.is_bandit:
        exclude_entry(ledger, entry, AFTER_THE_ROSTER)
    return entry


def enter_all(ledger: Ledger, experts: Sequence[Expert]) -> list[Entry]:
    return [enter(ledger, expert) for expert in experts]


def exclude_entry(ledger: Ledger, entry: Entry, reason: str) -> None:
    entry.excluded_at, entry.exclusion_reason = ledger.at, reason
    entry.exclusion_code = _CODES.get(reason, "")
    entry.save(update_fields=["excluded_at", "exclusion_reason", "exclusion_code"])
    ledger.tournament.results_version += 1
    ledger.append(records.Excluded(entry.number, reason))


def exclude(tournament: Tournament, number: int, reason: str) -> Entry:
    """From draws whose moment is still to come. The reason is public."""
    check_text(reason, "reason", 1000, required=True)
    with writing(tournament, action=f"Excluded entry {number}") as ledger:
        entry = tournament.entries.get(number=number)
        if entry.excluded_at is None:
            exclude_entry(ledger, entry, reason)
    return entry
