"""Follows a ledger record by record, and checks that each was allowed when it was written."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from forecasting import limits
from forecasting.history import History
from forecasting.lotteries import Result, Scheduled
from forecasting.receipts import beacon, records
from forecasting.receipts.checks import require
from forecasting.receipts.records import FINAL, Record
from forecasting.scoring import Submissions, Window, score
from forecasting.terms import Terms
from forecasting.units import CERTAIN, microseconds

# A corrected result is a further row in memory, and a forged file could hold any number.
_MOST_LOSS_CELLS = 4 * limits.PAIRS


@dataclass
class EventState:
    published: records.Published
    closes_at: datetime
    counted: Submissions | None = None
    settled: bool = False
    was_ever_settled: bool = False


@dataclass
class Chronicle:
    founding: records.Founded
    terms: Terms | None = None
    joined: list[int] = field(default_factory=list)
    exclusions: dict[int, int] = field(default_factory=dict)
    events: dict[int, EventState] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    finalised_at: datetime | None = None
    commitments: dict[int, str] = field(default_factory=dict)
    announced: dict[int, tuple[int, records.Announced]] = field(default_factory=dict)
    drawn: dict[int, tuple[int, records.Drawn]] = field(default_factory=dict)
    _groups: dict[str, dict[int, datetime]] = field(default_factory=lambda: defaultdict(dict))

    def __post_init__(self) -> None:
        self.commitments[FINAL] = self.founding.commitment

    def follow(self, record: Record) -> None:
        body, at = record.live_body, record.at
        if not isinstance(body, records.Announced | records.Drawn):
            require(self.finalised_at is None, "the tournament was already finalised")
        match body:
            case records.Founded():
                require(False, "a ledger has only one tournament record")
            case records.TermsSet():
                self._set_terms(body.terms, at)
            case records.Joined():
                limits.check_size(len(self.joined) + body.count, len(self.events))
                self.joined += [microseconds(at)] * body.count
            case records.Excluded():
                require(1 <= body.entry <= len(self.joined), "no such entry has joined")
                require(body.entry not in self.exclusions, "the entry was already excluded")
                self.exclusions[body.entry] = microseconds(at)
            case records.Published():
                self._publish(body, at)
            case records.Withdrawn():
                self._withdraw(body.event, at)
            case records.Edited():
                self._edit(body, at)
            case records.Closed():
                self._close(body, at)
            case records.Settled():
                self._settle(body, at)
            case records.Finalised():
                settled = all(event.settled for event in self.events.values())
                require(self.terms and settled, "an event was not yet settled")
                self.finalised_at = at
            case records.Announced():
                self._announce(body, at)
                self.announced[body.event] = record.seq, body
            case records.Drawn():
                self._reveal(body, at)
                self.drawn[body.event] = record.seq, body

    def history(self) -> History:
        schedule = [
            Scheduled(
                number,
                event.published.group,
                microseconds(event.published.opens_at),
                microseconds(event.closes_at),
                microseconds(event.published.due_at),
            )
            for number, event in self.events.items()
        ]
        joined = np.array(self.joined, dtype=np.int64)
        require(len(joined) * len(self.results) <= _MOST_LOSS_CELLS, "it holds too many results")
        terms = self.terms or Terms()
        history = History(
            self.founding.slug, terms, joined, self.exclusions, schedule, self.results
        )
        history.explorers.update(self.explorers())
        return history

    def explorers(self) -> dict[int, int]:
        outcomes = {number: drawn.outcome for number, (_, drawn) in self.drawn.items()}
        return {
            number: each.winner
            for number, each in outcomes.items()
            if each.explored and each.winner
        }

    def _event(self, number: int) -> EventState:
        require(number in self.events, f"event {number} is not published")
        return self.events[number]

    def _rules(self) -> Terms:
        require(self.terms, "the rules were not yet set")
        assert self.terms
        return self.terms

    def _set_terms(self, terms: Terms, at: datetime) -> None:
        for event in self.events.values():
            require(at < event.published.opens_at, "the rules changed after an event opened")
            terms.check_group(event.published.group)
        self.terms = terms

    def _publish(self, body: records.Published, at: datetime) -> None:
        terms = self._rules()
        terms.check_group(body.group)
        require(body.event != FINAL, "events are numbered from 1")
        require(body.event not in self.events, "the event is already published")
        limits.check_size(len(self.joined), len(self.events) + 1)
        require(body.opens_at < body.closes_at <= body.due_at, "the event's times are out of order")
        commitment = self.commitments.setdefault(body.event, body.commitment)
        require(commitment == body.commitment, "the event's commitment changed")
        if body.imported:
            require(not terms.is_bandit, "bandit mode has no imported history")
            require(not self.announced, "history was imported after a draw")
        else:
            require(at <= body.opens_at, "the commitment came after the event opened")
            self._require_unopened_group(body.group, at)
        self.events[body.event] = EventState(body, body.closes_at)
        if body.group:
            self._groups[body.group][body.event] = body.opens_at

    def _require_unopened_group(self, group: str, at: datetime) -> None:
        # Members that are published together may open together.
        first = min(self._groups[group].values(), default=at)
        require(at <= first, "the members of a group changed after one had opened")

    def _withdraw(self, number: int, at: datetime) -> None:
        published = self._event(number).published
        require(at < published.opens_at, "the event had already opened")
        self._require_unopened_group(published.group, at)
        self._groups[published.group].pop(number, None)
        del self.events[number]

    def _edit(self, body: records.Edited, at: datetime) -> None:
        event = self._event(body.event)
        if body.closes_at != event.closes_at:
            require(at < event.closes_at, "the close moved after it had passed")
            published = event.published
            latest = published.closes_at if self._rules().scoring == "average" else published.due_at
            in_range = at <= body.closes_at <= latest and published.opens_at < body.closes_at
            require(in_range, "the close moved into the past, or too far ahead")
            event.closes_at = body.closes_at

    def _close(self, body: records.Closed, at: datetime) -> None:
        event = self._event(body.event)
        question = event.published.question
        require(event.counted is None, "the event was already closed")
        require(event.closes_at <= at, "forecasts were revealed before the close")
        require(
            len(body.entries) == len(body.times) == len(body.forecasts)
            and all(len(forecast) == question.width for forecast in body.forecasts),
            "the forecasts do not have the shape that the event needs",
        )
        counted = body.submissions(question.width)
        entries, times = counted.entries, counted.times
        require(((entries >= 1) & (entries <= len(self.joined))).all(), "no such entry has joined")
        require((times < microseconds(event.closes_at)).all(), "a forecast came after the close")
        require((times >= microseconds(event.published.opens_at)).all(), "a forecast came early")
        valid = question.forecasts(counted.values / CERTAIN)
        expected = Submissions.sorted(entries, times, valid).counted(self._rules().scoring)
        require(records.Closed.of(body.event, expected) == body, "the forecasts are out of form")
        event.counted = counted

    def _settle(self, body: records.Settled, at: datetime) -> None:
        event = self._event(body.event)
        published = event.published
        require(event.counted, "the event was not yet closed")
        assert event.counted
        scores = None
        if body.status in ("resolved", "void"):
            require(body.outcome is not None and body.known_at, "the outcome is missing")
            assert body.outcome is not None
            assert body.known_at
            require(body.known_at <= at, "the outcome became known after it was recorded")
            times = published.opens_at, published.closes_at, event.closes_at, body.known_at
            window = Window(*map(microseconds, times))
            scoring = self._rules().scoring
            scores = score(published.question, event.counted, body.outcome, scoring, window)
            require(
                (scores is None) == (body.status == "void"), "the event is wrongly void, or not"
            )
        else:
            require(body.outcome is None and body.known_at is None, "there should be no outcome")
        require(
            body.losses == records.Settled.listed(scores),
            "the losses are not those that the forecasts and the outcome give",
        )
        event.settled = body.status != "taken_back"
        if body.imported:
            require(published.imported and not self.announced, "history was imported after a draw")
            require(not event.was_ever_settled, "the event already had a result")
        event.was_ever_settled = True
        since = min(at, published.due_at) if body.imported else at
        row = scores.row() if scores else None
        self.results.append(Result(body.event, microseconds(since), event.settled, row))
        require(len(self.joined) * len(self.results) <= _MOST_LOSS_CELLS, "too many results")

    def _announce(self, body: records.Announced, at: datetime) -> None:
        terms = self._rules()
        require(body.event not in self.announced, "the draw's inputs were already announced")
        if body.event == FINAL:
            require(self.finalised_at, "the tournament was not yet finalised")
        elif terms.is_bandit:
            require(self._event(body.event).published.opens_at <= at, "the event was not yet open")
        else:
            require(self._event(body.event).counted, "the event was not yet closed")
        expected = beacon.round_for(at) if terms.beacon else None
        require(body.beacon_round == expected, "the beacon round is not the one due next")

    def _reveal(self, body: records.Drawn, at: datetime) -> None:
        require(body.event in self.announced, "the draw's inputs were not announced")
        require(body.event not in self.drawn, "the draw was already held")
        if body.event != FINAL:
            require(self._event(body.event).counted, "the secret was revealed before the close")
        used = body.beacon.round if body.beacon else None
        require(used == self.announced[body.event][1].beacon_round, "another beacon round was used")
        require(used is None or beacon.due_at(used) <= at, "the beacon round did not exist yet")
