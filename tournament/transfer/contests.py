"""Storing a contest that was read from files. All of it is stored, or none."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, repeat

import numpy as np

from forecasting.batches import Progress, no_progress
from forecasting.files.contest import Contest
from forecasting.files.packed import PackedSubmissions
from forecasting.files.people import Person
from forecasting.files.roles import is_address
from forecasting.scoring import Submissions
from forecasting.units import Ints
from tournament.entries.entering import add_entries
from tournament.entries.fields import set_fields
from tournament.entries.models import Entry
from tournament.events.batches import batches
from tournament.events.models import Event
from tournament.events.publishing import add_events
from tournament.forecasts.models import Forecast
from tournament.ledger.writing import Ledger, writing
from tournament.outbox.plain import plain_line
from tournament.resolution.closing import count_events
from tournament.resolution.rulings import settle_events
from tournament.storage import insert_rows
from tournament.tournaments.models import Tournament
from tournament.transfer import staging
from tournament.transfer.planning import Arrival, dated, plan_import, verdict_of

SMALL_PAIRS = 10_000
"""A contest up to this size is stored in one transaction."""
_ATTEMPTS = 3
_EVENTS_AT_ONCE, _ENTRIES_AT_ONCE = 500, 2_000
_PAIRS_AT_ONCE, _TILE_NUMBERS = 3_500_000, 50_000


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
    # A twin has none of the tournament's events or entries, on which these two would depend.
    is_running = tournament.events.published().exists() or tournament.terms.is_bandit
    if tournament.is_staged:
        job.store(tournament, plan_import(tournament, contest, Ledger(tournament).at))
        with writing(tournament) as ledger:
            job.finish(ledger)
    elif is_small or is_running:
        with writing(tournament) as ledger:
            job.store(tournament, plan_import(tournament, contest, ledger.at))
            ledger.not_before(tournament.ledger_at)
            job.finish(ledger)
    else:
        for _ in range(_ATTEMPTS):
            with suppress(staging.Overtaken):
                job.store_through_twin(tournament)
                return
        raise staging.Overtaken


def entrant(person: Person) -> Entry:
    """Sheets often name people by their address, which a leaderboard must not publish."""
    name = person.name.rpartition("@")[0] if is_address(person.name) else person.name
    return Entry(name=plain_line(name) or "?", claim_address=person.address)


class _Import:
    def __init__(
        self,
        contest: Contest,
        accounts: Sequence[Entry],
        progress: Progress,
        with_last_step: Callable[[], None],
    ) -> None:
        self.contest, self.accounts, self.progress = contest, accounts, progress
        self.with_last_step, self.give_way = with_last_step, staging.GivingWay()
        self.people = (contest.people or [*map(Person, contest.experts)])[len(accounts) :]
        self.entries: list[Entry] = []

    def store_through_twin(self, tournament: Tournament) -> None:
        tournament.refresh_from_db()
        expected = staging.standing_of(tournament)
        arrivals = plan_import(tournament, self.contest, Ledger(tournament).at)
        with staging.twin_of(tournament) as twin:
            self.store(twin, arrivals)
            with writing(tournament) as ledger:
                staging.take_over(ledger, twin, expected)
                self.finish(ledger)

    def finish(self, ledger: Ledger) -> None:
        pairs = zip(self.entries, self.people, strict=True)
        set_fields(ledger, {entry: person.fields for entry, person in pairs if person.fields})
        self.with_last_step()

    def store(self, tournament: Tournament, arrivals: list[Arrival]) -> None:
        self.entries = [*map(entrant, self.people)]
        for start in range(0, len(self.entries), _ENTRIES_AT_ONCE):
            with writing(tournament) as ledger:
                add_entries(ledger, self.entries[start : start + _ENTRIES_AT_ONCE])
            self.step()
        events = [each.event() for each in arrivals]
        for together in _with_groups_whole(events):
            with writing(tournament) as ledger:
                add_events(ledger, together, publish=True)
            self.step()

        entries = [*self.accounts, *self.entries]
        numbers = np.array([0, *(entry.number for entry in entries)])
        entry_ids = np.zeros(tournament.entry_count + 1, dtype=np.int64)
        entry_ids[numbers[1:]] = [entry.pk for entry in entries]
        at_once = min(_EVENTS_AT_ONCE, _PAIRS_AT_ONCE // len(entry_ids))
        for start in range(0, len(events), at_once):
            places = range(start, min(start + at_once, len(events)))
            block = PackedSubmissions()
            for place in places:
                given = dated(events[place], self.contest.submissions[place], tournament.ledger_at)
                block.append(Submissions.sorted(numbers[given.entries], given.times, given.values))
            for share, rows in _tiles([events[place].pk for place in places], block, entry_ids):
                with writing(tournament):
                    _insert(rows)
                self.step(start + int(share * len(places)))
            for some in batches(tournament, [it for it in places if arrivals[it].is_history]):
                _settle(tournament, [(events[it], arrivals[it], block[it - start]) for it in some])
                self.step(places.stop)

    def step(self, events_done: int = 0) -> None:
        self.progress(events_done, len(self.contest.events))
        self.give_way()


def _tiles(
    event_ids: list[int], block: PackedSubmissions, entry_ids: Ints
) -> Iterator[tuple[float, list[tuple[object, ...]]]]:
    """The share done, and the rows of a few entries for all of these events.

    Written so, both indexes grow at their ends, which takes half the time of event by event.
    """
    count = -(-sum(given.values.size for given in block) // _TILE_NUMBERS)
    edges = np.linspace(0, len(entry_ids), count + 1).astype(np.int64)
    cuts = [np.searchsorted(given.entries, edges).tolist() for given in block]
    for tile in range(count):
        parts = (block.part(index, slice(*cut[tile : tile + 2])) for index, cut in enumerate(cuts))
        yield tile / count, [*chain.from_iterable(map(_rows, event_ids, parts, repeat(entry_ids)))]


def _with_groups_whole(events: list[Event]) -> Iterator[list[Event]]:
    """A few at a time, in order. The members of a group must be published together."""
    last_member = {event.group: place for place, event in enumerate(events) if event.group}
    start = reach = 0
    for place, event in enumerate(events):
        reach = max(reach, last_member.get(event.group, place))
        if place == len(events) - 1 or (place == reach and place - start + 1 >= _EVENTS_AT_ONCE):
            yield events[start : place + 1]
            start = place + 1


def _settle(tournament: Tournament, history: list[tuple[Event, Arrival, Submissions]]) -> None:
    given = {event.pk: submissions for event, _, submissions in history}
    verdicts = [
        (event, verdict_of(each.source.outcome, each.source.known_at or event.closes_at))
        for event, each, _ in history
        if each.source.outcome
    ]
    with writing(tournament) as ledger:
        count_events(ledger, [event for event, *_ in history], given)
        settle_events(ledger, verdicts, as_history=True, submissions=given)


def _rows(event_id: int, given: Submissions, entry_ids: Ints) -> Iterable[tuple[object, ...]]:
    values = np.ascontiguousarray(given.values, dtype="<i8")
    blobs = values.view(f"V{8 * values.shape[1]}").ravel().tolist() if values.size else []
    return zip(repeat(event_id), entry_ids[given.entries].tolist(), given.times.tolist(), blobs)


def _insert(rows: Iterable[tuple[object, ...]]) -> None:
    insert_rows(Forecast, ("event_id", "entry_id", "at", "values"), rows)


def store_forecasts(
    given: Sequence[tuple[Event, Submissions]], entry_ids: Ints, latest: datetime
) -> None:
    """`entry_ids` go by the numbers in the submissions."""
    parts = (_rows(event.pk, dated(event, each, latest), entry_ids) for event, each in given)
    _insert(chain.from_iterable(parts))
