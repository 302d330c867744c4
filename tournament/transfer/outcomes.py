"""A file of a running tournament's events: which outcomes in it are new, and which events."""

from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.files import roles
from forecasting.files.columns import Column
from forecasting.files.events import EVENT_HEADERS, EVENTS, RangeValues
from forecasting.files.headers import Kind, Sample
from forecasting.files.layout import IGNORE
from forecasting.files.numbers import is_blank
from forecasting.files.reading import answer
from forecasting.files.table import Table
from forecasting.files.text import fold, listed, rows_named
from forecasting.questions import Continuous
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.status import Status
from tournament.resolution.results import (
    Decision,
    check_decision,
    has_failed_condition,
    needs_reason,
)
from tournament.tournaments.models import Tournament
from tournament.transfer.planning import decision_of

_ROLES = {**EVENTS.roles, "event": (*EVENT_HEADERS, "number"), "reason": ()}
NEEDS_A_REASON = "Give a reason, for all of them or in a column “reason”."
Span = tuple[datetime, datetime]


def _fits(sample: Sample) -> bool:
    return "outcome" in EVENTS.roles_in(sample[0]) or EVENTS.fits(sample)


OUTCOMES = Kind("outcomes", _ROLES, _fits)
FIXTURES = replace(OUTCOMES, name="events")


@dataclass
class Outcomes:
    decisions: list[tuple[Event, Decision]] = field(default_factory=list)
    """Those that would change something."""
    new_rows: list[int] = field(default_factory=list)
    """Of events that the tournament lacks."""
    notes: list[str] = field(default_factory=list)


def read_outcomes(tournament: Tournament, table: Table, reason: str) -> Outcomes:
    """`reason` serves each row that needs one and gives none."""
    roles.apply_choices(table)
    roles.assign(table, list(_ROLES))
    roles.borrow_choices(table)
    names = table.find("event") or table.find("title") or roles.need(table, "event")
    if not table.find("closes_at"):
        roles.need(table, "outcome", answer("None: it holds forecasts", "layout", "row-per-event"))
    if table.find("outcome") and not table.find("known_at"):
        _ask_about_times(table)
    roles.refuse_errors(table)
    table.problems.raise_any()
    found, outcomes = _events_of_rows(tournament, table, names), Outcomes()
    outcomes.new_rows = [int(row) for index, row in enumerate(table.rows) if index not in found]
    originals = tournament.events.exclude(asked_again_as=None)
    copies = set(originals.values_list("asked_again_as", flat=True))
    decided = tournament.events.filter(settlements__is_current=True, yields_to_files=False)
    _decide(table, found, copies, set(decided.values_list("number", flat=True)), reason, outcomes)
    table.problems.raise_any()
    if rows := _rows_that_differ(table, found):
        outcomes.notes.append(
            f"The title or the close in {rows_named(rows)} is not the event's, and is not stored."
        )
    return outcomes


def _ask_about_times(table: Table) -> None:
    due = [each for each in table.with_role("due_at") if not (each.is_chosen or "due" in each.key)]
    could_be = ["known_at"] if table.find("closes_at") else ["known_at", "closes_at"]
    for column in () if table.layout.ignore_rest else (*table.unread, *due):
        if roles.holds_times(column):
            roles.ask_about(table, column, "holds times", could_be)


def _events_of_rows(tournament: Tournament, table: Table, names: Column) -> dict[int, Event]:
    """By the row's index. A row that is left out has a close and no outcome: a new event."""
    events = list(tournament.events.published().defer(*LONG_TEXTS))
    has_closes, outcome_of = bool(table.find("closes_at")), table.cell("outcome")
    keyed = {fold(event.key): event for event in events if event.key and has_closes}
    find, found, seen = _event_finder(events, names), dict[int, Event](), set[Event]()
    scheduled: dict[tuple[str, datetime | None], Event] = {
        (fold(event.title), event.closes_at): event for event in events
    }
    title_of, closes = table.find("title") or names, _closes(table)
    for index, row in enumerate(table.rows.tolist()):
        with table.problems.at(row, names.name):
            event = keyed.get(fold(names[index]))
            if event is None and has_closes and is_blank(outcome_of(index)):
                # A title or a number alone may well be that of an earlier event too.
                event = scheduled.get((fold(title_of[index]), closes[index]))
                if event is None or event.key:
                    continue
            event = event or find(names[index])
            if event in seen:
                raise InvalidInput(f"“{names[index]}” is in the file twice.")
            seen.add(found.setdefault(index, event))
    table.problems.raise_any()
    return found


def _closes(table: Table) -> list[datetime | None]:
    column = table.find("closes_at")
    return (
        table.each_row(column, table.time_reader(column).deadline)
        if column
        else [None] * len(table)
    )


def _rows_that_differ(table: Table, found: dict[int, Event]) -> list[int]:
    """Of the events that have not been settled."""
    title_of, closes = table.cell("title"), _closes(table)
    return [
        int(table.rows[index])
        for index, event in found.items()
        if not event.resolution
        if fold(title_of(index)) not in ("", fold(event.title))
        or closes[index] not in (None, event.closes_at, event.scheduled_close)
    ]


def _decide(
    table: Table,
    found: dict[int, Event],
    copies: Container[int | None],
    decided_on_site: Container[int],
    reason: str,
    outcomes: Outcomes,
) -> None:
    now, known = timezone.now(), table.find("known_at")
    outcome_of, reason_of = table.cell("outcome"), table.cell("reason")
    spans = table.each_row(known, _span_reader(table, known, now)) if known else [None] * len(table)
    on_ranges = [index for index, event in found.items() if isinstance(event.question, Continuous)]
    values = RangeValues(table, map(outcome_of, on_ranges))
    unchanged, still_open, unexplained, closed_early = [], [], {}, []
    overruling = {}
    for index, event in found.items():
        with table.problems.at(row := int(table.rows[index])):
            outcome = values.outcome(event.question, outcome_of(index))
            why = reason_of(index) or (reason if event.resolution else "")
            decision = decision_of(outcome or "", _known_at(spans[index], event), why)
            if is_unusual := event.resolution or needs_reason(event, decision):
                decision = replace(decision, reason=why or reason)
            if outcome and decision.outcome and event.status_at(now) is Status.OPEN:
                still_open.append(row)
            elif not outcome or has_failed_condition(event) or not _changes(event, decision, now):
                unchanged.append(row)
            elif decision.code and event.number in copies:
                outcomes.notes.append(
                    f"Not annulled, as row {row} may still speak of the original: event "
                    f"{event.number}, which asks it again."
                )
            elif event.number in decided_on_site and table.layout.rows.get(row) != "replace":
                again = f"settle event {event.number}, whose result was taken back"
                overruling[row] = (
                    _correction_in_words(event, decision) if event.resolution else again
                )
                closed_early += [row] * _may_be_void(event, decision)
            elif is_unusual and not decision.reason.strip():
                unexplained[row] = _correction_in_words(event, decision)
            else:
                outcomes.decisions.append((event, replace(decision, replaces=event.stored_result)))
                closed_early += [row] * _may_be_void(event, decision)
    table.note_rows("as they would change nothing", unchanged)
    if still_open:
        outcomes.notes.append(
            f"Not resolved, as the event is still open: {rows_named(still_open)}. "
            "Close it, or import the file again after its close."
        )
    if rows := list(unexplained):
        table.problems.ask(
            f"It would {listed(list(unexplained.values()))}. {NEEDS_A_REASON}",
            roles.rows_are(f"Correct nothing, and leave out {rows_named(rows)}", IGNORE, rows),
        )
    if rows := [row for row in closed_early if row not in table.layout.rows]:
        table.problems.ask(
            f"An event was closed early: see {rows_named(rows)}. If its outcome was known before "
            "that, give the time in a column “known_at”, and it will count for nobody.",
            roles.rows_are("The outcome came after the close, so score it", "keep", rows),
        )
    # Last, since a row has one role, and this one answers the question above too.
    if rows := list(overruling):
        table.problems.ask(
            f"It would {listed(list(overruling.values()))}. That would undo a correction, or a "
            "decision made on the site. If the site is right, mend the file.",
            roles.rows_are(f"The site is right, so leave out {rows_named(rows)}", IGNORE, rows),
            roles.rows_are("The file is right", "replace", rows),
        )


def _changes(event: Event, decision: Decision, now: datetime) -> bool:
    """Whether it would, given a reason."""
    return check_decision(event, replace(decision, code="imported"), now)


def _correction_in_words(event: Event, decision: Decision) -> str:
    if not event.resolution:
        return f"date the outcome of event {event.number} before its close"
    before, after = event.outcome or event.resolution, decision.outcome or "annulled"
    change = "when its outcome was known" if before == after else f"{before} to {after}"
    return f"correct event {event.number} ({change})"


def _may_be_void(event: Event, decision: Decision) -> bool:
    """Under `final` scoring, an event that was closed early is void if the news came first."""
    has_no_time = bool(decision.outcome) and not (decision.known_at or event.known_at)
    return has_no_time and event.was_closed_early and event.tournament.terms.scoring == "final"


def _known_at(span: Span | None, event: Event) -> datetime | None:
    if span is None:
        return None
    start, end = span
    if event.known_at and start <= event.known_at <= end:
        return event.known_at  # a day that had not ended when the file was last imported
    # Pages show a close at 02:06:45 as 02:06, and whoever copies that means the close.
    return event.closes_at if end == event.closes_at.replace(second=0, microsecond=0) else end


def _span_reader(table: Table, column: Column, now: datetime) -> Callable[[str], Span | None]:
    reader = table.time_reader(column)

    def read(text: str) -> Span | None:
        start, end = reader.moment(text), reader.deadline(text)
        if start and start > now:
            raise InvalidInput("The outcome cannot become known in the future.")
        return (start, min(end, now)) if start and end else None  # today has not ended yet

    return read


def _event_finder(events: list[Event], column: Column) -> Callable[[str], Event]:
    """By name in a file, by title or by number."""
    named: dict[str, set[Event]] = defaultdict(set)
    for event in events:
        names = {"key": event.key, "title": event.title, "number": str(event.number)}
        if event.asked_again_as:
            names["title"] = ""  # it is the copy's
        for name in [names[column.key]] if column.key in ("key", "number") else names.values():
            named[fold(name)].add(event)

    def find(name: str) -> Event:
        matches = named.get(fold(name), set()) if name else set()
        if len(matches) > 1:
            raise InvalidInput(
                f"There is more than one event “{name}”. "
                "Name the events in a column headed “number”, or in one headed “key”."
            )
        if not matches:
            raise InvalidInput(
                f"There is no event “{name}”. Past events go only into a tournament that has none."
            )
        return next(iter(matches))

    return find
