"""What organisers did beyond the ordinary course that can change who is paid.

The verifier and the Results page both list it from here. The ordinary course is to publish
events, give each its outcome once, and finalise.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

import numpy as np

from forecasting.language import gettext_noop
from forecasting.receipts import records
from forecasting.receipts.records import Record
from forecasting.units import Ints

Kind: TypeAlias = Literal[
    "exclusion",
    "merge",
    "not_admitted",
    "late_admission",
    "annulment",
    "void",
    "known_early",
    "correction",
    "rewording",
    "options",
    "earlier_close",
    "later_close",
    "due_date",
    "unit",
    "group",
    "again",
    "pass",
]
HEADINGS: dict[Kind, str] = {
    "exclusion": gettext_noop("Exclusions"),
    "merge": gettext_noop("Merges of entries"),
    "not_admitted": gettext_noop("Applicants who forecast and were not admitted"),
    "late_admission": gettext_noop("Applicants admitted after an event that they forecast closed"),
    "annulment": gettext_noop("Annulments"),
    "void": gettext_noop("Void events"),
    "known_early": gettext_noop("Events scored only until the outcome was known"),
    "correction": gettext_noop("Corrections"),
    "rewording": gettext_noop("Changes to an event's wording"),
    "options": gettext_noop("Additions of options"),
    "earlier_close": gettext_noop("Closes moved earlier"),
    "later_close": gettext_noop("Closes moved later"),
    "due_date": gettext_noop("Due dates moved"),
    "unit": gettext_noop("Units changed"),
    "group": gettext_noop("Changes to groups"),
    "again": gettext_noop("Events asked again"),
    "pass": gettext_noop("Prizes passed on"),
}


@dataclass(frozen=True)
class Intervention:
    kind: Kind
    record: int | None
    """None for an applicant who is not admitted, until there is a `final` record."""
    event: int | None = None
    entry: int | None = None
    reason: str = ""
    code: records.Reason | None = None
    former_title: str | None = None


@dataclass
class _Event:
    texts: tuple[str, str, str]
    closes_at: datetime
    group: str
    opens_at: datetime
    is_settled: bool = False


def _texts(body: records.Published | records.Edited) -> tuple[str, str, str]:
    return body.title, body.description, body.criteria


class Interventions:
    """Follows a valid ledger. Of an event, it needs either no record or all of `OF_EVENTS`."""

    OF_EVENTS = "event", "withdrawal", "edit", "resolution"
    OTHERS = "exclusion", "merge", "admission", "options", "again", "final", "pass"

    def __init__(self) -> None:
        self._found: list[Intervention] = []
        self._events: dict[int, _Event] = {}
        self._openings: dict[str, dict[int, datetime]] = defaultdict(dict)
        self._admissions: dict[int, int] = {}
        self._excluded: set[int] = set()
        self._final: Record | None = None

    def follow(self, record: Record) -> None:
        match body := record.body:
            case records.Excluded():
                self._excluded.add(body.entry)
                self._note("exclusion", record, entry=body.entry)
            case records.Merged():
                self._note("merge", record, entry=body.entry)
            case records.Admitted():
                self._admissions |= dict.fromkeys(body.entries, record.seq)
            case records.Published():
                self._publish(body, record)
            case records.Withdrawn():
                self._openings[self._events.pop(body.event).group].pop(body.event, None)
            case records.Edited():
                self._edit(body, record)
            case records.OptionsAdded(added_at=None):  # one with a date is imported history
                self._note("options", record, event=body.event)
            case records.AskedAgain():
                self._note("again", record, event=body.original)
            case records.Settled():
                for kind in self._settle(body):
                    self._note(kind, record, event=body.event)
            case records.Finalised():
                self._final = record
            case records.Passed():
                self._note("pass", record, entry=body.entry)

    def listed(self, held_back: Iterable[int]) -> list[Intervention]:
        """By kind, and then oldest first. `held_back` is what that function gives."""
        found, final = list(self._found), self._final
        for entry in sorted(held_back):
            if entry in self._admissions:
                found.append(Intervention("late_admission", self._admissions[entry], entry=entry))
            elif entry not in self._excluded:
                seq, reason = (
                    (final.seq, getattr(final.body, "reason", "")) if final else (None, "")
                )
                found.append(Intervention("not_admitted", seq, entry=entry, reason=reason))
        kinds = list(HEADINGS)
        return sorted(found, key=lambda it: (kinds.index(it.kind), it.record or 0))

    def _note(
        self,
        kind: Kind,
        record: Record,
        *,
        event: int | None = None,
        entry: int | None = None,
        former_title: str | None = None,
    ) -> None:
        reason, code = getattr(record.body, "reason", ""), getattr(record.body, "code", None)
        self._found.append(Intervention(kind, record.seq, event, entry, reason, code, former_title))

    def _publish(self, body: records.Published, record: Record) -> None:
        self._events[body.event] = _Event(_texts(body), body.closes_at, body.group, body.opens_at)
        if body.group:
            openings = self._openings[body.group]
            if not body.imported and min(openings.values(), default=record.at) < record.at:
                self._note("group", record, event=body.event)
            openings[body.event] = body.opens_at

    def _edit(self, body: records.Edited, record: Record) -> None:
        event = self._events[body.event]
        if _texts(body) != event.texts:
            former_title = event.texts[0] if event.texts[0] != body.title else None
            self._note("rewording", record, event=body.event, former_title=former_title)
        changes: dict[Kind, bool] = {
            "earlier_close": body.closes_at < event.closes_at,
            "later_close": body.closes_at > event.closes_at,
            "due_date": body.due_at is not None,
            "unit": body.unit is not None,
            "group": body.group is not None,
        }
        for kind in filter(changes.get, changes):
            self._note(kind, record, event=body.event)
        event.texts, event.closes_at = _texts(body), body.closes_at
        if body.group is not None:
            self._openings[event.group].pop(body.event, None)
            self._openings[body.group][body.event] = event.opens_at
            event.group = body.group

    def _settle(self, body: records.Settled) -> Iterator[Kind]:
        event = self._events[body.event]
        if body.status == "annulled":
            yield "annulment"
        elif event.is_settled:
            yield "correction"
        if body.known_at and body.known_at < event.closes_at:
            yield "void" if body.status == "void" else "known_early"
        event.is_settled = body.status != "taken_back"


def held_back(admissions: Mapping[int, int], closes: Iterable[tuple[int, Ints]]) -> set[int]:
    """The applicants who still waited at the close of an event that they forecast.

    `admissions` has when each was admitted, or NEVER. `closes` has times and their forecasters.
    """
    found: set[int] = set()
    applicants, times = np.array(list(admissions)), np.array(list(admissions.values()))
    for moment, forecasters in closes if admissions else ():
        found.update(np.intersect1d(applicants[times >= moment], forecasters).tolist())
    return found
