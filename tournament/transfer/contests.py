"""Storing a contest that was read from files. All of it is stored, or none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import repeat

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.cells import NO_TIME
from forecasting.files.contest import Contest
from forecasting.files.events import ANNULLED, FileEvent
from forecasting.files.problems import Problems
from forecasting.scoring import Submissions
from forecasting.units import Ints, microseconds, moment_of
from tournament.entries.entering import add_entries
from tournament.entries.models import Entry
from tournament.events.batches import batches
from tournament.events.models import Event
from tournament.events.planning import Plan, add_events, check_plan, fill
from tournament.forecasts import submitting
from tournament.forecasts.models import Forecast
from tournament.ledger.writing import writing
from tournament.resolution.closing import count_events
from tournament.resolution.verdicts import Verdict, settle_events
from tournament.storage import insert_rows
from tournament.tournaments.models import Tournament

_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Arrival:
    """An event of a file, with its times settled."""

    source: FileEvent
    plan: Plan
    is_history: bool
    submissions: Submissions


def plan_import(tournament: Tournament, contest: Contest, now: datetime) -> list[Arrival]:
    """Checks everything, and stores nothing. Only a tournament with no events takes history."""
    is_new = not tournament.events.published().exists()
    takes_history = (is_new and any(event.outcome for event in contest.events)) or bool(
        contest.experts
    )
    if takes_history and not is_new:
        raise InvalidInput("Past forecasts can go only into a tournament that has no events yet.")
    if takes_history and tournament.terms.is_bandit:
        raise InvalidInput(
            "Bandit mode decides who is asked, so it cannot take a finished contest."
        )
    limits.check_size(
        tournament.entry_count + len(contest.experts), tournament.event_count + len(contest.events)
    )
    problems, arrivals = Problems(contest.file_name), []
    is_timed = any(event.closes_at for event in contest.events)
    taken = set(tournament.events.exclude(key="").values_list("key", flat=True))
    groups: dict[str, bool] = {}
    for place, (event, submissions) in enumerate(
        zip(contest.events, contest.submissions, strict=True)
    ):
        with problems.at(event.row):
            if event.closes_at is None and (is_timed or not takes_history):
                raise InvalidInput("The event needs a close.", "closes_at")
            if event.key in taken:
                raise InvalidInput(f"The tournament already has the event “{event.key}”.", "event")
            # With no times, events follow the file's order, each known before the next.
            closes_at = event.closes_at or now - (len(contest.events) - place) * _SECOND
            is_history = takes_history and closes_at <= now
            plan = _plan(event, closes_at, submissions if is_history else None)
            check_plan(plan, tournament, None if is_history else now)
            if event.outcome and not is_history:
                raise InvalidInput("The event has an outcome, but has not closed.", "outcome")
            if event.known_at and event.known_at > now:
                raise InvalidInput("The outcome cannot become known in the future.", "known_at")
            if len(submissions.times) and not is_history and plan.opens_at and plan.opens_at > now:
                raise InvalidInput("The event has forecasts, but has not opened.", "opens_at")
            if event.group and groups.setdefault(event.group, is_history) != is_history:
                raise InvalidInput("A group cannot mix past and open events.", "group")
            arrivals.append(Arrival(event, plan, is_history, submissions))
    problems.raise_any()
    return arrivals


def _plan(event: FileEvent, closes_at: datetime, history: Submissions | None) -> Plan:
    opens_at = event.opens_at
    if opens_at is None and history is not None:
        timed = history.times[history.times != NO_TIME]
        opens_at = moment_of(int(timed.min(initial=microseconds(closes_at - _SECOND))))
    return Plan(
        event.title,
        event.question,
        closes_at,
        event.due_at or closes_at,
        opens_at,
        event.description,
        event.criteria,
        event.unit,
        event.group,
        event.tags,
    )


def _public_name(name: str) -> str:
    """Sheets often name people by their address, which a leaderboard must not publish."""
    local, at, domain = name.rpartition("@")
    return local if local and at and "." in domain else name


def import_contest(
    tournament: Tournament, contest: Contest, accounts: Sequence[Entry] = ()
) -> list[Event]:
    """Tasks then hold the draws of past events, round by round.

    `accounts` are existing entries that stand for the contest's first experts.
    """
    with writing(tournament) as ledger:
        arrivals = plan_import(tournament, contest, ledger.at)
        entries = [Entry(name=_public_name(name)) for name in contest.experts[len(accounts) :]]
        add_entries(ledger, entries)
        entry_ids = np.array([0, *(entry.pk for entry in (*accounts, *entries))])
        events = [
            fill(
                Event(key=each.source.key, is_imported=each.is_history, is_mailed=each.is_history),
                each.plan,
            )
            for each in arrivals
        ]
        add_events(ledger, events, publish=True)
        for event, arrival in zip(events, arrivals, strict=True):
            if not arrival.is_history:
                store_forecasts([(event, arrival.submissions)], entry_ids, latest=ledger.at)
        history = [pair for pair in zip(events, arrivals, strict=True) if pair[1].is_history]
        for batch in batches(tournament, history):
            store_forecasts(
                [(event, each.submissions) for event, each in batch], entry_ids, ledger.at
            )
            count_events(ledger, [event for event, _ in batch])
            verdicts = [
                (event, verdict_of(each.source, event.closes_at))
                for event, each in batch
                if each.source.outcome
            ]
            settle_events(ledger, verdicts, as_history=True)
    return events


def verdict_of(event: FileEvent, default_known_at: datetime | None) -> Verdict:
    if event.outcome == ANNULLED:
        return Verdict("annul", reason="Annulled in the imported file.")
    return Verdict("resolve", event.outcome or "", event.known_at or default_known_at)


def store_forecasts(
    given: Sequence[tuple[Event, Submissions]], entry_ids: Ints, latest: datetime
) -> None:
    """A forecast with no time, or one from before the opening, is dated at the opening."""

    def rows(event: Event, submissions: Submissions) -> Iterable[tuple[object, ...]]:
        assert event.opens_at
        last = min(microseconds(latest), microseconds(event.closes_at) - 1)
        times = submissions.times.clip(microseconds(event.opens_at), last).tolist()
        values = (row.tobytes() for row in submissions.values.astype("<i8"))
        return zip(
            repeat(event.pk), entry_ids[submissions.entries].tolist(), times, values, repeat("")
        )

    insert_rows(Forecast, submitting.COLUMNS, (row for pair in given for row in rows(*pair)))
