"""Checking a contest that was read from files against the tournament that is to take it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.cells import NO_TIME
from forecasting.files.contest import Contest
from forecasting.files.events import ANNULLED, FileEvent
from forecasting.files.exported import ScoredAs
from forecasting.files.problems import Problems
from forecasting.questions import MultipleChoice
from forecasting.scoring import Submissions
from forecasting.terms import Terms
from forecasting.units import microseconds, moment_of
from tournament.events.models import Event
from tournament.events.plans import Plan, check_plan, fill
from tournament.machinery.markup import Rendered
from tournament.resolution.results import Decision
from tournament.tournaments.models import Tournament

_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Arrival:
    """An event of a file, with its times settled."""

    source: FileEvent
    plan: Plan
    is_history: bool

    def sketch(self) -> Event:
        """For a preview, which has no use for the long texts."""
        return replace(self, plan=replace(self.plan, description="", criteria="")).event(Rendered())

    def event(self, html: Rendered) -> Event:
        """Not yet saved."""
        event = fill(Event(key=self.source.key, is_imported=self.is_history), self.plan, html)
        if self.is_history and (planned := self.source.scheduled_close):
            event.scheduled_close = min(max(planned, event.closes_at), event.due_at)
        return event


def plan_import(tournament: Tournament, contest: Contest, now: datetime) -> list[Arrival]:
    """Checks everything, and stores nothing. Only a tournament with no events takes history."""
    is_new = not tournament.events.published().exists()
    has_outcomes = any(event.outcome for event in contest.events)
    have_closed = all(event.closes_at and event.closes_at <= now for event in contest.events)
    takes_history = (is_new and (has_outcomes or have_closed)) or bool(contest.experts)
    if takes_history and not is_new:
        raise InvalidInput("A past contest can go only into a tournament that has no events yet.")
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
    for place, event in enumerate(contest.events):
        submissions = contest.submissions[place]
        with problems.at(event.row):
            if event.closes_at is None and (is_timed or not takes_history):
                raise InvalidInput("The event needs a close.", "closes_at")
            if event.key in taken:
                raise InvalidInput(f"The tournament already has the event “{event.key}”.", "event")
            if takes_history and event.outcome == ANNULLED and (event.closes_at or now) > now:
                event = replace(event, opens_at=None, closes_at=now)  # annulled before it opened
            # With no times, events follow the file's order, each known before the next.
            closes_at = event.closes_at or now - (len(contest.events) - place) * _SECOND
            is_history = takes_history and closes_at <= now
            if is_history:
                _check_scoring(event, tournament.terms)
            plan = _plan(event, closes_at, submissions if is_history else None)
            if plan.reveals_at and plan.reveals_at <= now and not is_history:
                plan = replace(plan, reveals_at=None)  # it opens afresh, with the default
            check_plan(plan, tournament, None if is_history else now)
            if event.outcome and not is_history:
                raise InvalidInput("The event has an outcome, but has not closed.", "outcome")
            if event.known_at and event.known_at > now:
                raise InvalidInput("The outcome cannot become known in the future.", "known_at")
            if len(submissions.times) and not is_history and plan.opens_at and plan.opens_at > now:
                raise InvalidInput("The event has forecasts, but has not opened.", "opens_at")
            if event.group and groups.setdefault(event.group, is_history) != is_history:
                raise InvalidInput("A group cannot mix past and open events.", "group")
            arrivals.append(Arrival(event, plan, is_history))
            if plan.reveals_at:
                replace(plan, closes_at=arrivals[-1].sketch().scheduled_close).check_reveal(now)
    problems.raise_any()
    return arrivals


def _check_scoring(event: FileEvent, terms: Terms) -> None:
    here = ScoredAs(terms.scoring, terms.blind_share if event.reveals_at else 0)
    if event.scored_as not in (None, here):
        raise InvalidInput(
            f"The event had {event.scored_as}, and would have {here} here, so its losses would "
            "change. Change this tournament's terms, or leave this column out to score it anew.",
            "tournament_scoring",
        )


def _plan(event: FileEvent, closes_at: datetime, history: Submissions | None) -> Plan:
    opens_at, question, due_at = event.opens_at, event.question, event.due_at or closes_at
    if history is None and isinstance(question, MultipleChoice):
        question = MultipleChoice(question.options)  # it opens afresh, with all of them
    if history is not None and event.is_averaged and event.scheduled_close:
        due_at = max(due_at, event.scheduled_close)  # a ledger takes no earlier one
    if opens_at is None and history is not None:
        timed = history.times[history.times != NO_TIME]
        opens_at = moment_of(int(timed.min(initial=microseconds(closes_at - _SECOND))))
    return Plan(
        title=event.title,
        question=question,
        closes_at=closes_at,
        due_at=due_at,
        opens_at=opens_at,
        reveals_at=event.reveals_at,
        description=event.description,
        criteria=event.criteria,
        unit=event.unit,
        group=event.group,
        tags=event.tags,
    )


def decision_of(outcome: str, known_at: datetime | None, reason: str = "") -> Decision:
    if outcome == ANNULLED:
        return Decision(
            "annul", reason=reason, code=None if reason else "imported", is_from_file=True
        )
    return Decision("resolve", outcome, known_at, reason, is_from_file=True)


def dated(event: Event, given: Submissions, latest: datetime) -> Submissions:
    """A forecast with no time, or one from before the opening, is dated at the opening."""
    assert event.opens_at
    last = min(microseconds(latest), microseconds(event.closes_at) - 1)
    return Submissions(
        given.entries, given.times.clip(microseconds(event.opens_at), last), given.values
    )
