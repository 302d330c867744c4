"""One person who is listed twice, where no confirmed address shows it. An organiser decides."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from forecasting.errors import InvalidInput
from tournament.entries.fields import answers_of, set_fields
from tournament.entries.matching import tie
from tournament.entries.models import Entry
from tournament.entries.roster import Listed, Presence, name_key, roll_of
from tournament.experts.models import new_code
from tournament.ledger.writing import Ledger, writing
from tournament.tournaments.models import Tournament

_MOST_ALIKE = 4
"""What more people share than this says little about any two."""


class Pair(NamedTuple):
    """With no entry, `first` is a row to match to `second`. With one, it is to be merged."""

    first: Listed
    second: Listed
    alike: list[str]
    """Such as "name", or a field's label."""


def likely_pairs(tournament: Tournament) -> list[Pair]:
    roll = [it for it in roll_of(tournament) if it.status != Presence.REMOVED]
    roll.sort(
        key=lambda it: (bool(it.entry), bool(it.entry and it.entry.expert_id), bool(it.invite))
    )
    identifying, sharing = _identifying(roll), defaultdict(list)
    for place, person in enumerate(roll):
        for trait in dict.fromkeys(_traits(person, identifying)):
            sharing[trait].append(place)
    alike = defaultdict[tuple[int, int], set[str]](set)
    for (what, value), places in sharing.items():
        for first, second in (
            combinations(places, 2) if value and len(places) <= _MOST_ALIKE else ()
        ):
            if not (roll[first].invite and roll[second].invite):
                alike[first, second].add(what)
    return [Pair(roll[a], roll[b], sorted(what)) for (a, b), what in sorted(alike.items())]


def _identifying(roll: Sequence[Listed]) -> set[str]:
    """The fields in which everyone on the roster differs."""
    rows = [it.fields for it in roll if it.invite]
    distinct = Counter(label for label, _ in {item for row in rows for item in row.items()})
    return {label for label, count in distinct.items() if count == len(rows) > 1}


def _traits(person: Listed, identifying: set[str]) -> Iterator[tuple[str, str]]:
    entry = person.entry or person
    for name, address in ((person.name, person.address), (entry.name, entry.address)):
        yield "address", address
        yield "name", name_key(name)
        if " " in (mailbox := name_key(address.partition("@")[0])):  # ada.reed@
            yield "name", mailbox
    yield from (item for item in person.fields.items() if item[0] in identifying)


def match(tournament: Tournament, pairs: Collection[tuple[int, int]]) -> None:
    """Ties rows of the roster, by their invites' ids, to entries, by number. No score changes."""
    if not pairs:
        raise InvalidInput("Choose someone to match first.")
    with writing(tournament, after_final=True, action="Matched entries to the roster") as ledger:
        for invite_id, number in pairs:
            row = tournament.invites.filter(pk=invite_id).first()
            entry = tournament.entries.admitted().filter(number=number).first()
            if not row:
                raise InvalidInput("That row is not on the roster.")
            if not entry or entry.was_removed:
                raise InvalidInput(f"Entry {number} was removed or merged, or is not admitted.")
            if row.entry_id not in (None, entry.pk):
                raise InvalidInput(f"{row.name or row.email} can be matched to only one entry.")
            if tournament.invites.filter(entry=entry).exclude(pk=row.pk).exists():
                raise InvalidInput(f"Entry {number} can be matched to only one row of the roster.")
            row.is_proven = True
            tie(ledger, [(row, entry)])


def unmatch(tournament: Tournament, number: int) -> None:
    """The row takes its fields back, and gets a new link."""
    action = f"Took entry {number} off its row of the roster"
    with writing(tournament, after_final=True, action=action) as ledger:
        row = tournament.invites.filter(entry__number=number).first()
        if not (row and row.entry):
            raise InvalidInput("This entry is on no row of the roster.")
        given = answers_of([row.entry])[number].items() & row.answers.items()
        set_fields(ledger, {row.entry: {label: "" for label, _ in given}})
        row.entry = row.used_at = row.used_by = None
        row.code, row.is_proven = new_code(), False
        row.save()


def absorb(ledger: Ledger, gone: Entry, kept: Entry, reason: str) -> None:
    """The part of a merge that moves no forecast: the entry's place, fields and addresses."""
    answers = answers_of([gone, kept])
    set_fields(ledger, {kept: answers[gone.number] | answers[kept.number]})
    gone.field_values.all().delete()
    gone.excuses.exclude(event__in=kept.excuses.values("event")).update(entry=kept)
    if not kept.address:
        kept.claim_address = gone.claim_address
        kept.save(update_fields=["claim_address"])
    if row := ledger.tournament.invites.filter(entry__in=[gone, kept]).first():
        row.is_proven = True
        tie(ledger, [(row, kept)])
    gone.merged_entries.update(merged_into=kept)
    gone.merged_into, gone.removed_expert, gone.expert = kept, gone.expert, None
    gone.excluded_at = gone.excluded_at or ledger.at
    gone.exclusion_code, gone.exclusion_reason = "merged", reason
    gone.save()
