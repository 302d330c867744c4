"""An organiser's verdicts, from the checks through the close to the scores.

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
from tournament.resolution.closing import await_count, close_events, close_now, count_events
from tournament.resolution.rulings import (
    Ruling,
    Verdict,
    check_verdict,
    has_failed_condition,
    rule,
    settle_events,
)
from tournament.tournaments.models import Tournament

_DONE = {"resolve": "Resolved", "annul": "Annulled", "take_back": "Took back the result of"}


def _now(tournament: Tournament) -> datetime:
    return max(timezone.now(), tournament.ledger_at)


def would_change(event: Event, verdict: Verdict) -> bool:
    return check_verdict(event, verdict, _now(event.tournament))


def preview(event: Event, verdict: Verdict) -> Ruling:
    """What `settle` would do. It shows no scores of an event whose forecasts are still sealed."""
    tournament = event.tournament
    would_change(event, verdict)
    if verdict.action == "resolve":
        await_count(tournament, [event])
        if not event.is_counted:
            with writing(tournament, event) as ledger:
                count_events(ledger, [] if event.is_counted else [event])
    return rule(event, verdict, submissions_of([event])[event.pk], _now(tournament))


def settle(event: Event, verdict: Verdict) -> Ruling:
    event.refresh_from_db(fields=["is_counted", "closes_at", "resolution", "outcome", "known_at"])
    rulings = _settle(event.tournament, {event: verdict})
    return rulings[0] if rulings else preview(event, verdict)


def settle_many(tournament: Tournament, verdicts: Mapping[Event, Verdict]) -> None:
    """Nothing is stored unless every verdict is sound. One that its condition overrules is left."""
    wanted = {event: it for event, it in verdicts.items() if not has_failed_condition(event)}
    # First, so that none is refused halfway because an earlier batch made its condition fail.
    _settle(tournament, dict(sorted(wanted.items(), key=lambda pair: not pair[0].condition)))


def _settle(tournament: Tournament, verdicts: Mapping[Event, Verdict]) -> list[Ruling]:
    now, events = _now(tournament), []
    for event, verdict in verdicts.items():
        with about(event, among=len(verdicts)):
            if check_verdict(event, verdict, now):
                events.append(event)
    still_open = [event for event in events if event.status_at(now) is Status.OPEN]
    for reason, alike in groupby(still_open, lambda event: verdicts[event].reason):
        close_events(tournament, list(alike), reason)
    await_count(tournament, events)
    rulings = []
    for batch in batches(tournament, events):
        submissions = submissions_of([event for event in batch if event.is_counted])
        actions = {verdicts[event].action for event in batch}
        done = _DONE[actions.pop()] if len(actions) == 1 else "Settled"
        with writing(tournament, *batch, action=f"{done} {listed(batch)}") as ledger:
            pairs = [(event, verdicts[event]) for event in batch]
            rulings += settle_events(ledger, pairs, submissions=submissions)
    if any(event.group for event in events):
        annul_moot_events(tournament.events.all())
    return rulings


def annul_moot_events(among: Events) -> None:
    """Closes and annuls those whose condition failed while they were taking forecasts."""
    for event in among.unsettled().with_failed_condition().filter(tournament__copy_of=""):
        if event.status is Status.OPEN:
            close_now(event, "", code="condition")
        await_count(event.tournament, [event])
        if event.is_counted:
            with writing(event.tournament, event) as ledger:
                if has_failed_condition(event):
                    settle_events(ledger, [(event, Verdict("annul", code="condition"))])
