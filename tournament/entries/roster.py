"""The roster: the people whom the organisers expect, whether or not they have come."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from forecasting.files.people import Person
from forecasting.files.text import searchable
from tournament.entries.models import Entry, FieldValue, Invite
from tournament.tournaments.models import Tournament


class Presence(StrEnum):
    JOINED = "joined"
    IMPORTED = "imported"
    """They have an entry, and no account."""
    NOT_JOINED = "not joined"
    EXCLUDED = "excluded"
    ORGANISER = "organiser"
    REMOVED = "removed"


class Listed(NamedTuple):
    name: str
    address: str
    fields: dict[str, str]
    entry: Entry | None
    status: Presence
    invite: Invite | None
    """None for someone who is not on the roster."""


def roll_of(tournament: Tournament, only: Entry | None = None) -> list[Listed]:
    """Everyone on the roster, in its order, and then the other entries. For organisers only."""
    admitted = tournament.entries.admitted().select_related("expert", "removed_expert")
    stored = FieldValue.objects.filter(field__tournament=tournament).order_by("field")
    rows = tournament.invites.on_roster().order_by("pk")
    if only:
        admitted = admitted.filter(pk=only.pk)
        stored, rows = stored.filter(entry=only), rows.filter(entry=only)
    entries = {entry.pk: entry for entry in admitted.order_by("number")}
    values: dict[int, dict[str, str]] = defaultdict(dict)
    for pk, label, value in stored.values_list("entry", "field__label", "value"):
        values[pk][label] = value
    organisers = set(tournament.organisers.values_list("email", flat=True))

    def listed(row: Invite | None, entry: Entry | None) -> Listed:
        said = Person(row.name, row.email, row.answers) if row else Person("")
        address = said.address or (entry.address if entry else "")
        name = said.name or (entry.name if entry else address)
        fields = values[entry.pk] if entry and not entry.was_removed else said.fields
        is_organiser = (entry.address if entry else address) in organisers
        status = Presence.ORGANISER if is_organiser else _presence(entry)
        return Listed(name, address, fields, entry, status, row)

    on_roster = [listed(row, entries.pop(row.entry_id or 0, None)) for row in rows]
    return on_roster + [listed(None, it) for it in entries.values() if not it.was_removed]


def _presence(entry: Entry | None) -> Presence:
    if entry is None:
        return Presence.NOT_JOINED
    if entry.was_removed:
        return Presence.REMOVED
    if entry.exclusion_code in ("organiser", "former_organiser"):
        return Presence.ORGANISER
    if entry.excluded_at:
        return Presence.EXCLUDED
    return Presence.JOINED if entry.expert_id else Presence.IMPORTED


def name_key(name: str) -> str:
    """
    >>> name_key("Reed, Ada") == name_key("ada  réed")
    True
    """
    return " ".join(sorted(re.findall(r"\w+", searchable(name))))


def recognise(
    rows: Sequence[Invite], people: Sequence[Person], holders: Mapping[str, Entry]
) -> list[Invite | None]:
    """The row that each person already has: by address or, where either has none, by name.

    Namesakes are told apart by a field whose values are all distinct, such as a student number.
    Where there is none, they are one person unless a field differs. An unused row with another
    address is theirs only if there is such a field, and no field differs.
    """
    by_entry = {row.entry_id: row for row in rows}
    by_address = {address: by_entry.get(entry.pk) for address, entry in holders.items()}
    by_address |= {row.email: row for row in rows}
    free, found = set(rows), list[Invite | None]()
    for person in people:
        row = by_address.get(person.address) if person.address else None
        found.append(row if row in free else None)
        free -= {row}
    values = defaultdict(set)
    for person in people:
        for label, value in person.fields.items():
            values[label].add(value)
    identifying = {label for label, seen in values.items() if len(seen) == len(people) > 1}
    by_name = defaultdict(list)
    for row in rows:
        if row in free and row.name:
            by_name[name_key(row.name)].append(row)
    for place, person in enumerate(people):
        namesakes = [] if found[place] else by_name[name_key(person.name)]
        if row := next((it for it in namesakes if _is_same(it, person, identifying)), None):
            namesakes.remove(row)
            found[place] = row
    return found


def _is_same(row: Invite, person: Person, identifying: set[str]) -> bool:
    shared = row.answers.keys() & person.fields.keys()
    agreed = {label for label in shared if row.answers[label] == person.fields[label]}
    if row.email and person.address:
        return agreed == shared and bool(agreed & identifying) and not (row.used_at or row.entry_id)
    return agreed >= (shared & identifying or shared)
