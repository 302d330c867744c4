"""One event as a ledger tells it, with the rules for its edits, its close and its results."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np

from forecasting.blind import BlindPart, default_reveal
from forecasting.questions import MultipleChoice, Question, off_grid
from forecasting.receipts import records
from forecasting.receipts.checks import require
from forecasting.receipts.merges import changes_hands, forecasters_at_close
from forecasting.receipts.shelf import Shelf, Shelved
from forecasting.scoring import Scores, Scoring, Submissions, Window, score
from forecasting.terms import Terms
from forecasting.trials import Result, Scheduled
from forecasting.units import Ints, microseconds


@dataclass
class EventState:
    published: records.Published
    version: int
    """Of the record that published it."""
    question: Question
    closes_at: datetime
    due_at: datetime
    counted_at: datetime | None = None
    status: records.Status | None = None
    outcome: str | None = None
    imported_entries: list[int] = field(default_factory=list)
    late_entries: list[int] = field(default_factory=list)
    """Those who got forecasts after the close, by an import or a merge. Its draw has none."""
    merged_entries: list[int] = field(default_factory=list)
    """Those who gave theirs up in a merge."""
    asked_again_as: int | None = None
    _counted: Shelved[Submissions] | None = None
    _known_at: datetime | None = None
    unit: str = field(init=False)
    group: str = field(init=False)
    scheduled_close: datetime = field(init=False)
    reveals_at: datetime | None = field(init=False)

    def __post_init__(self) -> None:
        it = self.published
        self.unit, self.group, self.reveals_at = it.unit, it.group, it.reveals_at
        self.scheduled_close = it.scheduled_close or it.closes_at

    @property
    def is_settled(self) -> bool:
        return self.status not in (None, "taken_back")

    @property
    def counted(self) -> Submissions:
        require(self._counted, "the event was not yet closed")
        assert self._counted
        return self._counted.load()

    @property
    def forecasters(self) -> Ints:
        """A forecast after the scheduled close is for the price alone, and is no answer."""
        if not self._counted:
            return np.empty(0, dtype=np.int64)
        return self.counted.before(microseconds(self.scheduled_close)).forecasters

    @property
    def in_time(self) -> Ints:
        """The forecasters with a forecast from before the outcome was known."""
        until = min(self.scheduled_close, self._known_at or self.scheduled_close)
        return self.counted.before(microseconds(until)).forecasters

    @property
    def was_known_at_its_opening(self) -> bool:
        return self._known_at is not None and self._known_at <= self.published.opens_at

    @property
    def forecasters_at_close(self) -> Ints:
        return forecasters_at_close(self.forecasters, self.merged_entries, self.late_entries)

    def scheduled(self) -> Scheduled:
        it = self.published
        opens, closes, due = map(microseconds, (it.opens_at, self.closes_at, self.due_at))
        return Scheduled(it.event, self.group, opens, closes, due, it.imported)

    def window(self, known_at: datetime, blind_share: int) -> Window:
        it = self.published
        times = it.opens_at, self.scheduled_close, self.closes_at, known_at
        opens, scheduled_close, closed, known = map(microseconds, times)
        blind = BlindPart.of(
            blind_share, it.opens_at, self.scheduled_close, self.reveals_at, imported=it.imported
        )
        return Window(opens, scheduled_close, closed, known, blind)

    def _is_unclosed(self, at: datetime) -> bool:
        return at < self.closes_at and not self.counted_at

    def edit(self, body: records.Edited, at: datetime, terms: Terms) -> None:
        postponed = body.closes_at - self.closes_at
        if body.due_at:
            self._move_due_date(body.due_at, postponed, terms)
        if postponed:
            self._move_close(body.closes_at, at, terms)
        require(self.closes_at <= self.due_at, "the due date moved before the close")
        if body.unit is not None:
            require(not terms.has_prizes, "the unit changed with money at stake")
            self.unit = body.unit
        if body.group is not None:
            require(not terms.has_prizes, "the group changed with money at stake")
            require(not self.status, "the group changed after a result")
            self.group = body.group

    def _move_due_date(self, due_at: datetime, postponed: timedelta, terms: Terms) -> None:
        # Draws that were held read it, once the event has had a result.
        require(not self.status, "the due date moved after a result")
        if terms.has_prizes:
            # A due date that moved for any other reason could depend on the outcome.
            moved = due_at - self.due_at
            require(timedelta() < moved <= postponed, "the due date moved without its close")
        self.due_at = due_at

    def _move_close(self, closes_at: datetime, at: datetime, terms: Terms) -> None:
        require(self._is_unclosed(at), "the close moved after it had passed")
        opens_at = self.published.opens_at
        may_pass_the_first = terms.windows_can_grow or terms.live_market
        latest = self.due_at if may_pass_the_first else self.scheduled_close
        in_range = at <= closes_at <= latest and opens_at < closes_at
        require(in_range, "the close moved into the past, or too far ahead")
        if terms.windows_can_grow and closes_at > self.scheduled_close:
            if terms.blind_share and not (self.reveals_at or self.published.imported):
                self.reveals_at = default_reveal(opens_at, self.scheduled_close)
            self.scheduled_close = closes_at
        self.closes_at = closes_at

    def add_options(self, body: records.OptionsAdded, at: datetime) -> None:
        require(isinstance(self.question, MultipleChoice), "the event has no options")
        assert isinstance(self.question, MultipleChoice)
        if body.added_at:
            require(self.published.imported, "only imported history can date its options")
            require(not self.counted_at, "options were added after the close")
            at = body.added_at
        else:
            require(self._is_unclosed(at), "options were added after the close")
        self.question = self.question.with_options(body.options, body.catch_all, at)

    def ask_again(self, copy: "EventState") -> None:
        require(self.status == "annulled", "the original was not annulled")
        require(not self.asked_again_as, "the event was already asked again")
        require(not copy.counted_at, "the copy had already closed")
        self.asked_again_as = copy.published.event

    def close(self, record: records.Record, entries: int, scoring: Scoring, shelf: Shelf) -> None:
        body = record.body
        assert isinstance(body, records.Closed)
        require(not self.counted_at, "the event was already closed")
        if self.version < record.version:
            self.question = off_grid(self.question)
        counted = self._checked(body, entries, scoring)
        marked = sorted(set(body.from_file).intersection(body.entries))
        require(body.from_file == marked, "the imported entries are not among those who forecast")
        self._counted, self.counted_at = shelf.keep(counted), record.at
        self.imported_entries += marked

    def add(
        self, record: records.Record, entries: int, terms: Terms, shelf: Shelf
    ) -> Result | None:
        """A resolved event is scored again, from this record's time on."""
        body, counted = record.body, self.counted
        assert isinstance(body, records.Added)
        require(not terms.has_prizes, "forecasts were imported although money is at stake")
        require(not terms.is_bandit, "bandit mode has no imported forecasts")
        require(body.entries, "it holds no forecast")
        added = self._checked(body, entries, terms.scoring)
        require(not np.isin(added.entries, counted.entries).any(), "the entry had a forecast")
        self._counted = shelf.keep(counted := counted.joined(added, self.question))
        self.imported_entries += added.forecasters.tolist()
        self.late_entries += added.forecasters.tolist()
        scores = self._scores(counted, terms) if self.status == "resolved" else None
        return Result(body.event, microseconds(record.at), True, scores.row()) if scores else None

    def merge(self, record: records.Record, terms: Terms, shelf: Shelf) -> Result | None:
        """A resolved event that changes hands is scored again, from this record's time on."""
        assert isinstance(record.body, records.Merged)
        gone, kept, forecasters = record.body.entry, record.body.into, self.forecasters
        if gone not in forecasters:
            return None
        require(self.is_settled or kept not in forecasters, "both answered an event with no result")
        counted = self.counted
        scores = self._scores(counted, terms) if self.status == "resolved" else None
        if not changes_hands(forecasters, scores.row() if scores else None, gone, kept):
            return None
        other = {gone: kept, kept: gone}
        entries = np.array([other.get(it, it) for it in counted.entries.tolist()])
        counted = Submissions.sorted(entries, counted.times, counted.values)
        self._counted = shelf.keep(counted)
        self.imported_entries = [other.get(it, it) for it in self.imported_entries]
        self.merged_entries.append(gone)
        self.late_entries += [kept] * (kept not in forecasters)
        scores = self._scores(counted, terms) if scores else None
        number = self.published.event
        return Result(number, microseconds(record.at), True, scores.row()) if scores else None

    def _checked(
        self, body: records.Closed | records.Added, entries: int, scoring: Scoring
    ) -> Submissions:
        require(
            len(body.entries) == len(body.times) == len(body.forecasts),
            "the lists of the forecasts differ in length",
        )
        who, times = (np.array(each, dtype=np.int64) for each in (body.entries, body.times))
        require(((who >= 1) & (who <= entries)).all(), "no such entry has joined")
        require((times < microseconds(self.closes_at)).all(), "a forecast came after the close")
        require((times >= microseconds(self.published.opens_at)).all(), "a forecast came early")
        values = self.question.stack(body.forecasts)
        self.question.check(values)
        counted = Submissions.sorted(who, times, values).counted(scoring)
        listed = (
            counted.entries.tolist(),
            counted.times.tolist(),
            self.question.listed(counted.values),
        )
        require(
            listed == (body.entries, body.times, body.forecasts), "the forecasts are out of form"
        )
        return counted

    def _scores(self, counted: Submissions, terms: Terms) -> Scores | None:
        assert self.outcome is not None
        assert self._known_at
        window = self.window(self._known_at, terms.blind_share)
        return score(self.question, counted, self.outcome, terms.scoring, window)

    def settle(self, record: records.Record, terms: Terms) -> Result:
        body, published, counted = record.body, self.published, self.counted
        assert isinstance(body, records.Settled)
        scores = None
        if body.status in ("resolved", "void"):
            require(body.outcome is not None and body.known_at, "the outcome is missing")
            assert body.outcome is not None
            assert body.known_at
            require(body.known_at <= record.at, "the outcome became known after it was recorded")
            require(
                record.version == 1 or self.question.outcome(body.outcome) == body.outcome,
                "the outcome is not in its one spelling",
            )
            self.outcome, self._known_at = body.outcome, body.known_at
            scores = self._scores(counted, terms)
            is_void = body.status == "void"
            require((scores is None) == is_void, "the event is wrongly void, or not")
        else:
            require(body.outcome is None and body.known_at is None, "there should be no outcome")
        require(
            body.losses == records.Settled.listed(scores),
            "the losses are not those that the forecasts and the outcome give",
        )
        require(not self.asked_again_as, "the event was already asked again")
        if body.imported:
            require(published.imported, "the event was not imported")
            require(self.status is None, "the event already had a result")
        self.status, self.outcome, self._known_at = body.status, body.outcome, body.known_at
        since = min(record.at, self.due_at) if body.imported else record.at
        row = scores.row() if scores else None
        return Result(body.event, microseconds(since), self.is_settled, row)
