"""In words: what an action on events will do to others beside them, and afterwards what it did."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from textwrap import shorten

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from forecasting.files.text import listed
from tournament.entries.invites import not_yet_in
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.status import Status
from tournament.pages.forecast_text import outcome_words
from tournament.tournaments.models import Tournament

_NOW = {
    Status.DRAFT: "Withdrew {}.",
    Status.SCHEDULED: "Scheduled {}.",
    Status.OPEN: "Opened {}.",
    Status.CLOSED: "Closed {}.",
    Status.RESOLVED: "Resolved {}.",
    Status.VOID: "Made {} void.",
    Status.ANNULLED: "Annulled {}.",
}
_CHANGED = {
    "closes_at": "Moved the close of {}.",
    "due_at": "Moved the due date of {}.",
    "group": "Changed the group of {}.",
    "tag_text": "Changed the tags of {}.",
}


def numbered(numbers: Sequence[int]) -> str:
    return f"event{'s' * (len(numbers) != 1)} {listed(numbers, 10)}"


def titled(event: Event) -> str:
    return f"Event {event.number}, “{shorten(event.title, 80)}”,"


def result_words(event: Event) -> str:
    outcome = event.outcome and f": {outcome_words(event.outcome, event)}"
    return f"{event.resolution.capitalize()}{outcome}" if event.resolution else "No result"


def conditional_on(tournament: Tournament, events: Sequence[Event]) -> list[Event]:
    deciding = [event.number for event in events if event.group]
    conditionals = tournament.events.published().filter(condition_event__in=deciding)
    return list(conditionals.defer(*LONG_TEXTS).in_order())


def annulment_words(conditional: Event) -> str:
    if conditional.status is Status.OPEN:
        return "is annulled, and closes now for good"
    if conditional.status is Status.SCHEDULED:
        return "is annulled, and will never open"
    if conditional.resolution:
        return f"is annulled, and loses its result ({result_words(conditional)})"
    return "is annulled"


def after_annulling(tournament: Tournament, events: Sequence[Event]) -> list[str]:
    return [
        f"{titled(it)} is conditional on event {it.condition_event}, so it {annulment_words(it)}."
        for it in conditional_on(tournament, events)
        if it.resolution != Status.ANNULLED and it not in events
    ]


def after_outcome(event: Event, outcome: str | None) -> Iterator[str]:
    """None takes the result back."""
    for it in conditional_on(event.tournament, [event]):
        has_failed = outcome not in (None, it.condition_outcome)
        if has_failed and it.resolution != Status.ANNULLED:
            yield f"{titled(it)} {annulment_words(it)}, because its condition is not met."
        elif not has_failed and it.annulled_by_condition:
            yield f"{titled(it)} is no longer annulled. It stays closed, and awaits its outcome."
        elif not has_failed and it.resolution == Status.RESOLVED and outcome != event.outcome:
            counts = "counts from now on" if outcome else "counts only once its condition is met"
            yield f"{titled(it)} is resolved already, and {counts}."
    deciding = event.tournament.events.unsettled().filter(number=event.condition_event or 0)
    if outcome and deciding.exists():
        yield f"It counts only once event {event.condition_event} has met its condition."


class Effects:
    """Looks at some events, and those tied to them by a condition, before an action and after."""

    def __init__(self, tournament: Tournament, numbers: Collection[int]) -> None:
        self._tournament, self._had_started = tournament, tournament.has_started
        conditions = tournament.events.filter(number__in=numbers, condition_event__isnull=False)
        named = {*numbers, *conditions.values_list("condition_event", flat=True)}
        tied = tournament.events.filter(Q(number__in=named) | Q(condition_event__in=named))
        self._before = {it.number: it for it in tied.defer(*LONG_TEXTS).order_by("number")}

    def tell(self, request: HttpRequest, first: str = "", besides: Event | None = None) -> None:
        """`first` is what the caller has to say itself, such as about the event `besides`."""
        sentences = [first, *self._of_events(besides), *self._of_the_start()]
        if text := " ".join(filter(None, sentences)):
            messages.success(request, text)
        else:
            messages.info(request, "Nothing changed.")

    def _of_events(self, besides: Event | None) -> list[str]:
        events = self._tournament.events.filter(number__in=self._before).defer(*LONG_TEXTS)
        after, found = {it.number: it for it in events}, defaultdict(list)
        # A change may be dated a little after this machine's clock.
        now = max(timezone.now(), self._tournament.ledger_at)
        for number, before in self._before.items():
            for words in _changes(before, after.get(number), now) if before != besides else ():
                found[words].append(number)
        return [words.format(numbered(numbers)) for words, numbers in found.items()]

    def _of_the_start(self) -> Iterator[str]:
        tournament = self._tournament
        starts_at = tournament.starts_at
        if self._had_started or not starts_at or starts_at > tournament.ledger_at:
            return
        yield "The rules and prizes are now frozen."
        if tournament.is_bandit:
            yield "So is the roster."
            if missing := not_yet_in(tournament):
                yield f"These people are left off it. {missing}"


def _changes(before: Event, after: Event | None, now: datetime) -> Iterator[str]:
    if after is None:
        yield "Deleted {}."
        return
    was, status = before.status_at(now), after.status_at(now)
    if was is Status.OPEN and after.resolution:
        yield _NOW[Status.CLOSED]
    if before.resolution and not after.resolution:
        yield "Took back the result of {}."
    elif status is not was:
        yield _NOW[status]
    elif after.stored_result != before.stored_result:
        yield "Corrected the result of {}."
    else:
        yield from (
            words
            for name, words in _CHANGED.items()
            if getattr(before, name) != getattr(after, name)
        )
