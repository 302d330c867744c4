"""An organiser's decisions, from the checks through the close to the scores.

Forecasts are awaited and read before the lock is taken, and a large batch takes it in turns.
"""

from collections.abc import Mapping
from datetime import datetime
from itertools import groupby

from django.utils import timezone

from tournament.events.batches import batches
from tournament.events.edits import about
from tournament.events.models import Event, Events
from tournament.events.planning import listed
from tournament.events.status import Status
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import writing
from tournament.resolution.closing import await_unsealing, close_events, close_now, unseal_events
from tournament.resolution.results import (
    Decision,
    Result,
    check_decision,
    has_failed_condition,
    result_of,
    settle_events,
)
from tournament.tournaments.models import Tournament

_DONE = {"resolve": "Resolved", "annul": "Annulled", "take_back": "Took back the result of"}


def _done(event: Event, decision: Decision) -> str:
    is_correction = decision.action == "resolve" and event.resolution
    return "Corrected the result of" if is_correction else _DONE[decision.action]


def _now(tournament: Tournament) -> datetime:
    return max(timezone.now(), tournament.ledger_at)


def would_change(event: Event, decision: Decision) -> bool:
    return check_decision(event, decision, _now(event.tournament))


def preview(event: Event, decision: Decision) -> Result:
    """What `settle` would do. It shows no scores of an event whose forecasts are still sealed."""
    tournament = event.tournament
    would_change(event, decision)
    if decision.action == "resolve":
        await_unsealing(tournament, [event])
        if not event.is_unsealed:
            with writing(tournament, event) as ledger:
                unseal_events(ledger, [] if event.is_unsealed else [event])
    return result_of(event, decision, submissions_of([event])[event.pk], _now(tournament))


def settle(event: Event, decision: Decision) -> Result:
    event.refresh_from_db(fields=["is_unsealed", "closes_at", "resolution", "outcome", "known_at"])
    results = _settle(event.tournament, {event: decision})
    return results[0] if results else preview(event, decision)


def settle_many(tournament: Tournament, decisions: Mapping[Event, Decision]) -> None:
    """Nothing is stored unless all are sound. A decision that its condition overrules is left."""
    wanted = {event: it for event, it in decisions.items() if not has_failed_condition(event)}
    # First, so that none is refused halfway because an earlier batch made its condition fail.
    _settle(tournament, dict(sorted(wanted.items(), key=lambda pair: not pair[0].condition)))


def _settle(tournament: Tournament, decisions: Mapping[Event, Decision]) -> list[Result]:
    now, events = _now(tournament), []
    for event, decision in decisions.items():
        with about(event, among=len(decisions)):
            if check_decision(event, decision, now):
                events.append(event)
    still_open = [event for event in events if event.status_at(now) is Status.OPEN]
    for reason, alike in groupby(still_open, lambda event: decisions[event].reason):
        close_events(tournament, list(alike), reason)
    await_unsealing(tournament, events)
    results = []
    for batch in batches(tournament, events):
        submissions = submissions_of([event for event in batch if event.is_unsealed])
        actions = {_done(event, decisions[event]) for event in batch}
        done = actions.pop() if len(actions) == 1 else "Settled"
        with writing(tournament, *batch, action=f"{done} {listed(batch)}") as ledger:
            pairs = [(event, decisions[event]) for event in batch]
            results += settle_events(ledger, pairs, submissions=submissions)
    if any(event.group for event in events):
        annul_failed_conditionals(tournament.events.all())
    return results


def annul_failed_conditionals(among: Events) -> None:
    """Closes and annuls those whose condition failed while they were taking forecasts."""
    for event in among.unsettled().with_failed_condition().filter(tournament__copy_of=""):
        if event.status is Status.OPEN:
            close_now(event, "", code="condition")
        await_unsealing(event.tournament, [event])
        if event.is_unsealed:
            with writing(event.tournament, event) as ledger:
                if has_failed_condition(event):
                    settle_events(ledger, [(event, Decision("annul", code="condition"))])
