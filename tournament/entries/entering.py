"""Entries coming in, and leaving the draws. Who may come in is decided in `joining`."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy

from forecasting import limits
from forecasting.batches import batched
from forecasting.errors import InvalidInput
from forecasting.files.text import searchable
from forecasting.receipts import records
from tournament.entries.fields import set_fields
from tournament.entries.matching import take_roster, tie
from tournament.entries.models import Entry
from tournament.experts.addresses import confirmed_address
from tournament.experts.models import Expert
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.storage import BATCH_ROWS, save_fields
from tournament.machinery.texts import check_text
from tournament.tournaments.models import Tournament

LINE_UP_IS_FIXED = gettext_lazy("This tournament's line-up was fixed when its first event opened.")


def add_entries(ledger: Ledger, entries: Sequence[Entry], *, waiting: bool = False) -> None:
    tournament = ledger.tournament
    limits.check_size(tournament.entry_count + len(entries), tournament.event_count)
    for entry in entries:
        tournament.entry_count += 1
        entry.tournament, entry.number = tournament, tournament.entry_count
        entry.joined_at, entry.search_name = ledger.at, searchable(entry.name)
        entry.is_waiting = waiting
    Entry.objects.bulk_create(entries, BATCH_ROWS)
    if entries:
        ledger.append(records.Joined(count=len(entries), waiting=waiting))


def new_entry(expert: Expert) -> Entry:
    return Entry(expert=expert, name=expert.name, is_bot=expert.is_bot)


def enter_all(ledger: Ledger, experts: Sequence[Expert]) -> list[Entry]:
    """Admits experts, with no questions asked. One who has an entry keeps it."""
    batches = batched(experts, BATCH_ROWS)
    return [entry for batch in batches for entry in _enter_batch(ledger, batch)]


def enter(ledger: Ledger, expert: Expert) -> Entry:
    return _enter_batch(ledger, [expert])[0]


def _enter_batch(ledger: Ledger, experts: Sequence[Expert]) -> list[Entry]:
    tournament = ledger.tournament
    _hand_back(ledger, experts)
    theirs = tournament.entries.filter(expert__in=experts).select_related("expert")
    existing = {entry.expert_id: entry for entry in theirs.order_by("number")}
    entries = [existing.get(expert.pk) or new_entry(expert) for expert in experts]
    new = [entry for entry in entries if entry.pk is None]
    waiting = [entry for entry in existing.values() if entry.is_waiting]
    is_late = _is_after_line_up(ledger)
    if is_late and tournament.terms.asks_one_expert:
        raise InvalidInput(str(LINE_UP_IS_FIXED))
    add_entries(ledger, new)
    _admit(ledger, waiting)
    take_answers(ledger, [*new, *waiting])
    exclude_barred(ledger, [*new, *waiting], otherwise="after_roster" if is_late else None)
    return entries


def _hand_back(ledger: Ledger, experts: Sequence[Expert]) -> None:
    """Entries that wait for these: set aside when they were declined, or imported."""
    entries = ledger.tournament.entries
    declined = entries.filter(declined_request__expert__in=experts)
    for entry in declined.select_related("declined_request__expert"):
        hand_over(entry, entry.declined_request.expert)
    by_address = {expert.email: expert for expert in experts}
    for entry in entries.unclaimed().filter(claim_address__in=by_address).order_by("number"):
        expert = by_address[entry.claim_address]
        if confirmed_address(expert) and not entries.of(expert):
            claim(ledger, entry, expert)


def hand_over(entry: Entry, expert: Expert) -> None:
    entry.expert, entry.claim_address = expert, ""
    entry.name, entry.search_name = expert.name, searchable(expert.name)
    entry.is_bot |= expert.is_bot
    entry.save()


def claim(ledger: Ledger, entry: Entry, expert: Expert) -> None:
    hand_over(entry, expert)
    take_answers(ledger, [entry])
    exclude_barred(ledger, [entry])


def _is_after_line_up(ledger: Ledger) -> bool:
    starts_at = ledger.tournament.starts_at
    return ledger.tournament.is_bandit and starts_at is not None and starts_at <= ledger.at


def _admit(ledger: Ledger, waiting: Sequence[Entry]) -> None:
    for entry in waiting:
        entry.is_waiting, entry.admitted_at = False, ledger.at
    if waiting:
        save_fields(waiting, "is_waiting", "admitted_at")
        ledger.append(records.Admitted(entries=[entry.number for entry in waiting]))


def take_answers(ledger: Ledger, entries: Sequence[Entry]) -> None:
    """Uses up the requests and invites of those who are now in. A roster outranks an applicant."""
    by_expert = {entry.expert.pk: entry for entry in entries if entry.expert}
    requests = ledger.tournament.join_requests.filter(expert__in=list(by_expert))
    set_fields(ledger, {by_expert[it.expert_id]: it.answers for it in requests})
    requests.delete()
    take_roster(ledger, entries)


def exclude_barred(
    ledger: Ledger, entries: Sequence[Entry], otherwise: records.Reason | None = None
) -> None:
    """Those who may forecast, but cannot win."""
    tournament = ledger.tournament
    organisers = set(tournament.organisers.values_list("pk", flat=True))
    former = set(tournament.former_organisers.values_list("expert", flat=True))
    for entry in entries:
        if entry.expert_id in organisers:
            exclude_entry(ledger, entry, "organiser")
        elif entry.expert_id in former:
            exclude_entry(ledger, entry, "former_organiser")
        elif entry.is_bot and not tournament.bots_can_win:
            exclude_entry(ledger, entry, "bot")
        elif otherwise:
            exclude_entry(ledger, entry, otherwise)


def exclude_entry(
    ledger: Ledger, entry: Entry, code: records.Reason | None, reason: str = ""
) -> None:
    """Does nothing where no draw is left to leave."""
    if entry.excluded_at or ledger.tournament.is_over:
        return
    record = records.Excluded(entry=entry.number, reason=reason, code=code)
    entry.excluded_at, entry.exclusion_code = ledger.at, code or ""
    entry.exclusion_reason = records.reason_in_words(record)
    entry.save(update_fields=["excluded_at", "exclusion_code", "exclusion_reason"])
    ledger.append(record)


def exclude(tournament: Tournament, number: int, reason: str) -> Entry:
    """From draws whose moment is still to come. The reason is public. A repeat changes nothing."""
    check_text(reason, "reason", 1000, required=True)
    with writing(tournament, action=f"Excluded entry {number}") as ledger:
        entry = tournament.entries.admitted().get(number=number)
        if entry.excluded_at and entry.exclusion_reason != reason:
            raise InvalidInput(f"This entry was already excluded: {entry.exclusion_reason}")
        exclude_entry(ledger, entry, None, reason)
    return entry


def removal_needs_reason(entry: Entry) -> bool:
    """It can move money."""
    tournament = entry.tournament
    return tournament.terms.has_prizes and not (tournament.is_over or entry.excluded_at)


def remove(tournament: Tournament, number: int, reason: str = "") -> None:
    """Ends someone's membership. After the final it changes no result."""
    with writing(tournament, after_final=True, action=f"Removed entry {number}") as ledger:
        entry = tournament.entries.admitted().get(number=number)
        if entry.was_removed:
            raise InvalidInput("This entry was already removed.")
        check_text(reason, "reason", 1000, required=removal_needs_reason(entry))
        exclude_entry(ledger, entry, "removed", reason)
        if not tournament.is_over:
            entry.exclusion_code = "removed"  # also where it was excluded before
        else:
            entry.claim_address = ""
        if entry.expert:
            tournament.invites.filter(email=entry.expert.email, entry=None).delete()
        entry.removed_expert, entry.expert = entry.expert, None
        entry.save()
        tie(ledger, [(invite, entry) for invite in tournament.invites.filter(entry=entry)])
        entry.field_values.all().delete()
