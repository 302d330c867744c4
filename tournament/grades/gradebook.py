"""Everyone on the roster with their points, and what a teacher should know about them."""

from typing import NamedTuple

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.text import fold, quoted, searchable
from forecasting.units import microseconds
from tournament.entries.models import EntrantField, Entry
from tournament.entries.roster import Listed, Presence, roll_of
from tournament.events.models import Event
from tournament.grades.earning import Syllabus
from tournament.standings.choosing import chosen_board
from tournament.standings.leaderboard import Span
from tournament.tournaments.models import Tournament

USUAL_TOTAL = 100
MOST_TOTAL = 100_000


class Choice(NamedTuple):
    """The leaderboard's filters, and the points of a perfect student."""

    span: Span = Span()
    field: EntrantField | None = None
    value: str = ""
    who: str = ""
    total: float = USUAL_TOTAL


class Mark(NamedTuple):
    person: Listed
    points: float | None
    """To the hundredth. None where no event counts for them."""
    answered: int
    due: int
    """The events that count for them."""
    excused: int
    too_late: int
    """Events that count as skipped, since the outcome was known before their first forecast."""
    before_joining: int
    """Events that count as skipped, and had closed when they joined."""

    @property
    def is_handed_in(self) -> bool:
        entry, status = self.person.entry, self.person.status
        is_bot = entry is not None and entry.is_bot
        return not is_bot and status not in (Presence.ORGANISER, Presence.REMOVED)

    def matches(self, search: str) -> bool:
        """Each word is in a name, an address or a field, so "Ada Reed" finds "Reed, Ada"."""
        person, entry = self.person, self.person.entry
        own = (entry.name, entry.address) if entry else ()
        text = searchable(" ".join([person.name, person.address, *own, *person.fields.values()]))
        return all(word in text for word in searchable(search).split())


class Gradebook:
    def __init__(self, tournament: Tournament, choice: Choice, only: Entry | None = None) -> None:
        _check(tournament, choice)
        self.tournament, self.choice = tournament, choice
        everyone = roll_of(tournament, only)
        roll = [it for it in everyone if _number(it.entry) <= tournament.entry_count]
        self.has_roster = tournament.invites.on_roster().exists()
        self.syllabus = Syllabus(tournament, choice.span)
        self.marks = self._marks(_chosen(roll, choice))

    def _marks(self, people: list[Listed]) -> list[Mark]:
        numbers = np.array([_number(it.entry) for it in people], dtype=np.int64)
        joined = np.array([_joined(it.entry) for it in people], dtype=np.int64)
        earned, possible = np.zeros((2, len(people)))
        counts = np.zeros((5, len(people)), dtype=np.int64)
        took_part_before = np.zeros(len(people), dtype=np.bool_)
        for each in self.syllabus.earnings():
            earned += each.earned[numbers]
            possible += each.possible[numbers]
            is_due, is_answered = each.possible[numbers] > 0, each.is_answered[numbers]
            had_closed = microseconds(each.event.closes_at) <= joined
            took_part_before |= is_answered & had_closed  # their answers came in a file
            counts += [
                is_due & is_answered,
                is_due,
                each.is_excused[numbers],
                is_due & each.is_too_late[numbers],
                is_due & ~is_answered & had_closed,
            ]
        counts[-1, took_part_before] = 0
        only_teach = [it.status == Presence.ORGANISER and not it.entry for it in people]
        possible[only_teach] = counts[:, only_teach] = 0
        return [
            Mark(person, round(self.choice.total * got / most, 2) if most else None, *tally)
            for person, got, most, tally in zip(
                people, earned.tolist(), possible.tolist(), counts.T.tolist(), strict=True
            )
        ]


def closed_before_joining(event: Event, entry: Entry) -> bool:
    return microseconds(event.closes_at) <= _joined(entry)


def _joined(entry: Entry | None) -> int:
    """An entry with no account was made by an import, whose time says nothing of the student."""
    return microseconds(entry.joined_at) if entry and entry.expert_id else 0


def _number(entry: Entry | None) -> int:
    return entry.number if entry else 0


def _check(tournament: Tournament, choice: Choice) -> None:
    if not 0.01 <= choice.total <= MOST_TOTAL:
        raise InvalidInput(f"The total must be from 0.01 to {MOST_TOTAL:,}.", "total")
    if (tag := choice.span.tag) and not Span(tag).events(tournament).exists():
        raise InvalidInput(f"No event has the tag {quoted(tag)}.", "tag")
    chosen_board(tournament, Span(), choice.field, choice.value, choice.who)


def _chosen(roll: list[Listed], choice: Choice) -> list[Listed]:
    if field := choice.field:
        roll = [it for it in roll if fold(it.fields.get(field.label, "")) == fold(choice.value)]
        if not roll:
            raise InvalidInput(
                f"Nobody has {quoted(choice.value)} as their {quoted(field.label)}.", "value"
            )
    if choice.who:
        return [it for it in roll if bool(it.entry and it.entry.is_bot) == (choice.who == "bots")]
    return roll
