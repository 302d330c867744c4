"""What an import would store, for the organiser to check first."""

from collections.abc import Sequence
from copy import copy
from datetime import datetime, time, timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone

from forecasting.blind import LONGEST_BY_DEFAULT
from forecasting.files.contest import Contest
from forecasting.files.events import ANNULLED
from forecasting.files.people import Person
from forecasting.files.times import zone_named
from forecasting.questions import Continuous, MultipleChoice, Question
from forecasting.scoring import score, widened
from forecasting.units import WORST, Floats
from tournament.entries.fields import fields_for, tidy_answers
from tournament.entries.invites import clean_person
from tournament.events.models import Event
from tournament.events.publishing import add_events
from tournament.ledger.writing import writing
from tournament.resolution.results import Decision
from tournament.tournaments.models import Tournament
from tournament.transfer.additions import Additions
from tournament.transfer.entrants import entrant, entries_of
from tournament.transfer.planning import Arrival, dated, plan_import
from tournament.transfer.reports import Listing, Report
from tournament.transfer.updates import Update

_LEADERS = 10
_FAR_OFF = timedelta(days=30)


def _listing(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Listing:
    """Without the columns that are empty."""
    kept = [place for place in range(len(header)) if any(row[place] for row in rows)]
    cells = [[row[place][:300] for place in kept] for row in rows]
    return Listing(title, [header[place] for place in kept], cells)


def _time(moment: datetime | None, zone: str) -> str:
    if moment is None:
        return ""
    local = moment.astimezone(zone_named(zone))
    if local.time() == time():
        day = local.date() - timedelta(days=1)
        return f"End of {day.day} {day:%b %Y}, {local:%Z}"
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


def _people(tournament: Tournament, people: Sequence[Person]) -> tuple[list[str], list[list[str]]]:
    """Their addresses and fields as columns, checked as storing them would."""
    labels = list(dict.fromkeys(label for person in people for label in person.fields))
    with transaction.atomic():
        fields = fields_for(tournament, labels)
        transaction.set_rollback(True)
    for person in people:
        tidy_answers(fields, person.fields)
    rows = [[each.address, *(each.fields.get(label, "") for label in labels)] for each in people]
    return ["Address (private)", *labels], rows


def preview_roster(tournament: Tournament, people: Sequence[Person]) -> Report:
    people = [*map(clean_person, people)]
    header, details = _people(tournament, people)
    rows = [[person.name, *row] for person, row in zip(people, details, strict=True)]
    listing = _listing("People", ["Name", *header], rows)
    return Report(summary=f"a roster of {len(people):,}", listings=[listing])


def _consequence(event: Event, decision: Decision) -> str:
    if not decision.known_at or decision.known_at >= event.closes_at:
        return ""
    is_void = event.tournament.terms.scoring == "final"
    return f"Known before the close: {'void' if is_void else 'later forecasts do not count'}"


def preview_update(tournament: Tournament, update: Update, zone: str) -> Report:
    arrivals = update.arrivals(tournament, timezone.now())
    if arrivals:
        _try_publishing(tournament, arrivals)
    additions = Additions(tournament, update.sheet, timezone.now())
    events = [
        [each.plan.title, _answers(each.plan.question), _time(each.plan.closes_at, zone)]
        for each in arrivals
    ]
    forecasts = [
        [f"{event.number}. {event.title}", event.status.value, f"{len(given.forecasters):,}"]
        for event, given in zip(additions.events, additions.submissions, strict=True)
    ]
    listings = [
        _outcomes(update.outcomes.decisions, zone),
        _listing("New events", ["Event", "Answers", "Close"], events),
        _experts_added(tournament, additions),
        _listing("Events that gain forecasts", ["Event", "Status", "Experts"], forecasts),
    ]
    changes = update.changes(additions)
    return Report(
        summary=str(changes),
        is_empty=not changes,
        replaced=update.replaced,
        notes=[*changes.notes, *_early_blind_parts(tournament, arrivals)],
        listings=[each for each in listings if each.rows],
    )


def _experts_added(tournament: Tournament, additions: Additions) -> Listing:
    header, details = _people(tournament, additions.people)
    rows = [
        [
            entrant(person).name,
            f"{entry.number}. {entry.name}" if entry else "New",
            f"{count:,}",
            *row,
        ]
        for person, entry, count, row in zip(
            additions.people, additions.entries, additions.answered[1:], details, strict=True
        )
        if count
    ]
    return _listing("Experts", ["In the file", "Entry", "Events", *header], rows)


def _outcomes(decisions: Sequence[tuple[Event, Decision]], zone: str) -> Listing:
    rows = [
        [
            f"{event.number}. {event.title}",
            event.outcome or event.resolution,
            decision.outcome or "annulled",
            _time(decision.known_at, zone),
            decision.reason,
            _consequence(event, decision),
        ]
        for event, decision in decisions
    ]
    header = ["Event", "Until now", "Outcome", "Known at", "Reason", "Note"]
    return _listing("Outcomes", header, rows)


def preview_contest(tournament: Tournament, contest: Contest, zone: str) -> Report:
    arrivals = plan_import(tournament, contest, timezone.now())
    _try_publishing(tournament, arrivals)
    answered = np.zeros(len(contest.experts) + 1, dtype=np.int64)
    events = []
    for event, given in zip(contest.events, contest.submissions, strict=True):
        answered[given.forecasters] += 1
        events.append(
            [
                event.title,
                _answers(event.question),
                _time(event.closes_at, zone),
                "annulled" if event.outcome == ANNULLED else event.outcome or "",
                f"{len(given.forecasters):,}" if contest.experts else "",
            ]
        )
    names = [entrant(person).name for person in contest.people]
    header, details = _people(tournament, contest.people)
    matches = [
        f"{it.number}. {it.name}" if it else "" for it in entries_of(tournament, contest.people)
    ]
    experts = [
        [names[index], matches[index], f"{answered[index + 1]:,}", *row]
        for index, row in enumerate(details)
    ]
    leaders = []
    if (losses := _mean_losses(tournament, contest, arrivals)) is not None:
        for index in np.argsort(losses, kind="stable")[:_LEADERS].tolist():
            leaders.append([names[index], f"{losses[index]:.4f}", f"{answered[index + 1]:,}"])
    listings = [
        _listing("The top of the leaderboard", ["Expert", "Mean loss", "Answered"], leaders),
        _listing("Events", ["Event", "Answers", "Close", "Outcome", "Experts"], events),
        _listing("Experts", ["Expert", "Has the entry", "Answered", *header], experts),
    ]
    return Report(
        summary=contest.summary(),
        notes=_early_blind_parts(tournament, arrivals),
        listings=[each for each in listings if each.rows],
    )


def _early_blind_parts(tournament: Tournament, arrivals: Sequence[Arrival]) -> list[str]:
    """A season that opens all at once is largely decided in its first week."""
    share, far = tournament.terms.blind_share, timezone.now() + _FAR_OFF
    plans = (each.plan for each in arrivals)
    early = sum(not (it.opens_at or it.reveals_at) and it.closes_at > far for it in plans)
    if not (share and early):
        return []
    return [
        f"Events that open at once and close in over {_FAR_OFF.days} days: {early:,}. Their blind "
        f"parts, {share}% of each score, end within {LONGEST_BY_DEFAULT.days} days, and whoever "
        "has not forecast them by then has missed that. To open them as the season goes, give the "
        "file a column opens_at."
    ]


def _try_publishing(tournament: Tournament, arrivals: list[Arrival]) -> None:
    """One open event of each group, taken back at once, meets whatever publishing refuses."""
    samples = {each.plan.group: each for each in arrivals if not each.is_history}
    with transaction.atomic():
        with writing(copy(tournament)) as ledger:
            add_events(ledger, [each.sketch() for each in samples.values()][:500], publish=True)
        transaction.set_rollback(True)


def _answers(question: Question) -> str:
    if isinstance(question, MultipleChoice):
        return " · ".join(question.options)
    if isinstance(question, Continuous):
        scale = ", logarithmic" * question.log
        return f"{question.label} from {question.low} to {question.high}{scale}"
    return question.label


def _mean_losses(
    tournament: Tournament, contest: Contest, arrivals: list[Arrival]
) -> Floats | None:
    totals, scored = np.zeros(len(contest.experts) + 1, dtype=np.int64), 0
    for arrival, given in zip(arrivals, contest.submissions, strict=True):
        event, outcome = arrival.sketch(), arrival.source.outcome
        if not (outcome and outcome != ANNULLED and event.opens_at):
            continue
        event.tournament = tournament
        given = dated(event, given, event.closes_at)
        window = event.window(arrival.source.known_at or event.closes_at)
        if scores := score(event.question, given, outcome, tournament.terms.scoring, window):
            totals += widened(scores.row(), len(contest.experts))
            scored += 1
    return totals[1:] / WORST / scored if scored else None
