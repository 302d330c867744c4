"""Storing a contest that was read from files. All of it is stored, or none."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress

import numpy as np

from forecasting.batches import Progress, batched, no_progress
from forecasting.files.contest import Contest
from forecasting.files.packed import PackedSubmissions
from forecasting.files.people import Person
from forecasting.scoring import Submissions
from tournament.entries.entering import add_entries
from tournament.entries.models import Entry
from tournament.events.batches import batches
from tournament.events.models import Event
from tournament.events.publishing import add_events
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.markup import Rendered
from tournament.prices.refreshing import refresh_market
from tournament.resolution.closing import unseal_events
from tournament.resolution.results import settle_events
from tournament.tournaments.models import Tournament
from tournament.tournaments.written import count_written
from tournament.transfer import staging
from tournament.transfer.entrants import entrant, entries_of, give_fields
from tournament.transfer.forecast_rows import store_in_steps
from tournament.transfer.planning import Arrival, dated, decision_of, plan_import
from tournament.transfer.turns import taking_turns
from tournament.transfer.zones import remember_zones

SMALL_PAIRS = 10_000
"""A contest up to this size is stored in one transaction."""
_ATTEMPTS = 3
_EVENTS_AT_ONCE, _ENTRIES_AT_ONCE = 500, 2_000
_PAIRS_AT_ONCE = 11_000_000


def import_contest(
    tournament: Tournament,
    contest: Contest,
    accounts: Sequence[Entry] = (),
    *,
    progress: Progress = no_progress,
    with_last_step: Callable[[], None] = lambda: None,
) -> None:
    """Tasks then hold the draws of past events, round by round.

    `accounts` are existing entries that stand for the contest's first experts.
    `with_last_step` runs in the transaction that makes the contest visible.
    """
    tournament.refresh_from_db()
    job = _Import(contest, accounts, progress, with_last_step)
    is_small = len(contest.events) * max(20, len(contest.experts)) <= SMALL_PAIRS
    job.match(tournament)
    # These depend on events and entries, which a staging tournament would lack.
    is_running = tournament.events.published().exists() or tournament.terms.is_bandit
    is_running |= any(it.is_waiting or it.excluded_at for it in job.matches if it)
    if tournament.is_staged:
        job.store(tournament, plan_import(tournament, contest, Ledger(tournament).at))
        with writing(tournament) as ledger:
            job.finish(ledger)
        job.price(tournament)
    elif is_small or is_running:
        job.html = Rendered(text for it in contest.events for text in (it.description, it.criteria))
        with writing(tournament) as ledger:
            job.match(tournament)
            job.store(tournament, plan_import(tournament, contest, ledger.at))
            ledger.not_before(tournament.ledger_at)
            job.finish(ledger)
    else:
        for _ in range(_ATTEMPTS):
            with suppress(staging.Overtaken):
                job.store_through_staging(tournament)
                job.price(tournament)
                return
        raise staging.Overtaken


class _Import:
    def __init__(
        self,
        contest: Contest,
        accounts: Sequence[Entry],
        progress: Progress,
        with_last_step: Callable[[], None],
    ) -> None:
        self.contest, self.accounts, self.progress = contest, accounts, progress
        self.with_last_step = with_last_step
        self.people = (contest.people or [*map(Person, contest.experts)])[len(accounts) :]
        self.matches: list[Entry | None] = []
        """For each of the people, the entry that they had already."""
        self.entries: list[Entry] = []
        self.html = Rendered()
        self._drafts_elsewhere = 0
        """Those of the real tournament, while the work is done on a staging one."""
        self._numbers = np.empty(0, dtype=np.int64)
        """The entry of each of the contest's experts."""
        self._places: dict[int, int] = {}
        """Each stored event's place in the contest, by its id."""

    def match(self, tournament: Tournament) -> None:
        self.matches = entries_of(tournament, self.people)

    def store_through_staging(self, tournament: Tournament) -> None:
        tournament.refresh_from_db()
        expected = staging.fingerprint_of(tournament)
        self.match(tournament)
        self._drafts_elsewhere = tournament.events.count()
        arrivals = plan_import(tournament, self.contest, Ledger(tournament).at)
        with staging.staging_for(tournament) as staged:
            self.store(staged, arrivals)
            with writing(tournament) as ledger:
                staging.take_over(ledger, staged, expected)
                self.finish(ledger)

    def finish(self, ledger: Ledger) -> None:
        rows = list(zip(self.entries, self.people, self.matches, strict=True))
        new = [(entry, person) for entry, person, match in rows if not match]
        give_fields(ledger, new, [(match, person) for _, person, match in rows if match])
        remember_zones(ledger.tournament, self.contest.readings)
        self.with_last_step()

    def store(self, tournament: Tournament, arrivals: list[Arrival]) -> None:
        # Closed at once on a failure, so that no writer is left when the work is discarded.
        with taking_turns() as give_way, closing(self._steps(tournament, arrivals)) as steps:
            for events_done in steps:
                self.progress(events_done, len(arrivals))
                give_way()

    def _steps(self, tournament: Tournament, arrivals: list[Arrival]) -> Generator[int, None, None]:
        """After each transaction, how many events are done."""
        pairs = zip(self.matches, self.people, strict=True)
        self.entries = [match or entrant(person) for match, person in pairs]
        for batch in batched([it for it in self.entries if not it.pk], _ENTRIES_AT_ONCE):
            with writing(tournament) as ledger:
                add_entries(ledger, batch)
            yield 0
        with writing(tournament) as ledger:
            count_written(ledger, coming=len(arrivals) + self._drafts_elsewhere)
        events: list[Event] = []
        for together in _with_groups_whole(arrivals):
            new = [each.event(self.html) for each in together]
            with writing(tournament) as ledger:
                add_events(ledger, new, publish=True)
            events += new
            yield 0

        entries = [*self.accounts, *self.entries]
        self._numbers = np.array([0, *(entry.number for entry in entries)])
        self._places = {event.pk: place for place, event in enumerate(events)}
        entry_ids = np.zeros(tournament.entry_count + 1, dtype=np.int64)
        entry_ids[self._numbers[1:]] = [entry.pk for entry in entries]
        at_once = min(_EVENTS_AT_ONCE, _PAIRS_AT_ONCE // len(entry_ids))
        for places in batched(range(len(events)), at_once):
            start, block = places[0], PackedSubmissions()
            for place in places:
                block.append(self._forecasts_of(events[place], tournament))
            for share in store_in_steps([events[place].pk for place in places], block, entry_ids):
                staging.keep_alive(tournament)
                yield start + int(share * len(places))
            for some in batches(tournament, [it for it in places if arrivals[it].is_history]):
                _settle(tournament, [(events[it], arrivals[it], block[it - start]) for it in some])
                yield start + len(places)

    def _forecasts_of(self, event: Event, tournament: Tournament) -> Submissions:
        given = dated(event, self.contest.submissions[self._places[event.pk]], tournament.ledger_at)
        return Submissions.sorted(self._numbers[given.entries], given.times, given.values)

    def price(self, tournament: Tournament) -> None:
        """A task would do this too, but would have to read every forecast back."""

        def read(events: Sequence[Event]) -> dict[int, Submissions]:
            past = {it.pk: self._forecasts_of(it, tournament) for it in events if it.is_imported}
            return past | submissions_of([it for it in events if not it.is_imported])

        refresh_market(tournament, read=read)


def _with_groups_whole(events: list[Arrival]) -> Iterator[list[Arrival]]:
    """A few at a time, in order. The members of a group must be published together."""
    last_member = {it.plan.group: place for place, it in enumerate(events) if it.plan.group}
    start = reach = 0
    for place, event in enumerate(events):
        reach = max(reach, last_member.get(event.plan.group, place))
        if place == len(events) - 1 or (place == reach and place - start + 1 >= _EVENTS_AT_ONCE):
            yield events[start : place + 1]
            start = place + 1


def _settle(tournament: Tournament, history: list[tuple[Event, Arrival, Submissions]]) -> None:
    given = {event.pk: submissions for event, _, submissions in history}
    decisions = [
        (event, decision_of(each.source.outcome, each.source.known_at or event.closes_at))
        for event, each, _ in history
        if each.source.outcome
    ]
    with writing(tournament) as ledger:
        unseal_events(ledger, [event for event, *_ in history], given)
        settle_events(ledger, decisions, as_history=True, submissions=given)
