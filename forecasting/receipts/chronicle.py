"""Follows a ledger record by record, and checks that each was allowed when it was written."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from forecasting import limits
from forecasting.blind import check_reveal
from forecasting.history import History
from forecasting.receipts import beacon, records
from forecasting.receipts.checks import require
from forecasting.receipts.eligibility import Eligibility
from forecasting.receipts.event_state import EventState
from forecasting.receipts.interventions import Intervention, Interventions, held_back
from forecasting.receipts.receipt import prizes_after
from forecasting.receipts.records import FINAL, Record
from forecasting.receipts.shelf import Shelf, Shelved
from forecasting.terms import Terms
from forecasting.trials import NEVER, Result
from forecasting.units import microseconds

# A corrected result is a further row in memory, and a forged file could hold any number.
_MOST_LOSS_CELLS = 4 * limits.PAIRS
_VERSION_1_NOTICE = timedelta(seconds=10)
_READ_BY_THE_FINAL = (
    records.Joined
    | records.Admitted
    | records.Excluded
    | records.Merged
    | records.Added
    | records.Settled
)


@dataclass
class DrawState:
    announced: records.Announced
    record: Record
    """The one that announced it, whose version is the draw's."""
    drawn: Shelved[records.Drawn] | None = None
    drawn_seq: int = 0


@dataclass
class Chronicle:
    founding: records.Founded
    version: int
    at: datetime
    upgraded_seq: int = 0
    terms: Terms | None = None
    joined: list[int] = field(default_factory=list)
    admissions: dict[int, int] = field(default_factory=dict)
    exclusions: dict[int, int] = field(default_factory=dict)
    merges: dict[int, list[int]] = field(default_factory=dict)
    """For each entry that was merged away, the events that this scored again."""
    events: dict[int, EventState] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    final: Record | None = None
    commitments: dict[int, str] = field(default_factory=dict)
    draws: dict[int, DrawState] = field(default_factory=dict)
    explorers: dict[int, int] = field(default_factory=dict)
    selected: dict[int, int] = field(default_factory=dict)
    passed: list[int] = field(default_factory=list)
    _interventions: Interventions = field(default_factory=Interventions)
    _inputs_changed_at: datetime | None = None
    _groups_with_results: set[str] = field(default_factory=set)
    _groups: dict[str, dict[int, datetime]] = field(default_factory=lambda: defaultdict(dict))
    _unscored_additions: int = 0
    _shelf: Shelf = field(default_factory=Shelf)

    def __post_init__(self) -> None:
        self.commitments[FINAL] = self.founding.commitment

    def follow(self, record: Record) -> None:
        body = record.body
        require(self.at <= record.at, "it is dated before the record before it")
        self.at = record.at
        outlasts_final = records.Upgraded | records.Announced | records.Drawn | records.Passed
        if not isinstance(body, outlasts_final):
            require(self.final is None, "the tournament was already finalised")
        match body:
            case records.Founded():
                require(False, "a ledger has only one tournament record")
            case records.Upgraded():
                require(self.version < record.version, "the ledger already had that version")
                self.version, self.upgraded_seq = record.version, record.seq
            case records.TermsSet():
                self._set_terms(body.terms)
            case records.Joined():
                self._join(body)
            case records.Admitted():
                for entry in body.entries:
                    require(self.admissions.get(entry) == NEVER, "the entry was not waiting")
                    self.admissions[entry] = microseconds(self.at)
            case records.Excluded():
                require(1 <= body.entry <= len(self.joined), "no such entry has joined")
                require(body.entry not in self.exclusions, "the entry was already excluded")
                self.exclusions[body.entry] = microseconds(self.at)
            case records.Merged():
                self._merge(body, record)
            case records.Published():
                self._publish(body)
            case records.Withdrawn():
                self._withdraw(body.event)
            case records.Edited():
                self._edit(body)
            case records.OptionsAdded():
                self._event(body.event).add_options(body, self.at)
            case records.AskedAgain():
                self._event(body.original).ask_again(self._event(body.event))
            case records.Closed():
                self._close(body, record)
            case records.Added():
                self._add(body, record)
            case records.Settled():
                self._settle(body, record)
            case records.Finalised():
                self._finalise(record)
            case records.Announced():
                self._announce(body, record)
            case records.Drawn():
                self._reveal(body, record)
            case records.Passed():
                self._pass(body.entry)
        if isinstance(body, _READ_BY_THE_FINAL):
            self._inputs_changed_at = self.at
        self._interventions.follow(record)

    def interventions(self) -> list[Intervention]:
        events = self.events.values()
        closes = ((microseconds(it.closes_at), it.forecasters_at_close) for it in events)
        return self._interventions.listed(held_back(self.admissions, closes))

    def history(self) -> History:
        self._require_room()
        history = History(
            self.founding.slug,
            self.terms or Terms(),
            joined=self.joined,
            admissions=self.admissions,
            exclusions=self.exclusions,
            events=[event.scheduled() for event in self.events.values()],
            results=self.results,
        )
        history.explorers.update(self.explorers)
        return history

    @property
    def eligibility_rule(self) -> int | None:
        """The one that the `final` record names, or else that of the final draw's version."""
        if not (self.final and isinstance(self.final.body, records.Finalised)):
            return None
        draw = self.draws.get(FINAL)
        return self.final.body.eligibility or (draw.record.version if draw else self.version)

    def eligibility(self, history: History, rule: int | None = None) -> Eligibility:
        """Who is in the final draw, or would be under another `rule`."""
        assert self.final
        assert self.eligibility_rule
        moment, events = microseconds(self.final.at), self.events
        rule = rule or self.eligibility_rule
        if rule < 3:
            return history.eligibility(moment, lambda it: events[it].forecasters, {}, rule)
        unanswerable = {it for it in history.scoring if events[it].was_known_at_its_opening}
        asked = {it: entry for it, entry in self.selected.items() if it not in unanswerable}
        found = history.eligibility(moment, lambda it: events[it].in_time, asked, rule)
        return replace(found, out_of=found.out_of - len(unanswerable))

    def _require_room(self) -> None:
        cells = len(self.joined) * (len(self.results) + self._unscored_additions)
        require(cells <= _MOST_LOSS_CELLS, "it holds too many results")

    def _event(self, number: int) -> EventState:
        require(number in self.events, f"event {number} is not published")
        return self.events[number]

    def _rules(self) -> Terms:
        require(self.terms, "the rules were not yet set")
        assert self.terms
        return self.terms

    def _set_terms(self, terms: Terms) -> None:
        for event in self.events.values():
            require(self.at < event.published.opens_at, "the rules changed after an event opened")
            terms.check_group(event.group)
        is_enough = not terms.written_events or len(self.events) <= terms.written_events
        require(is_enough, "more events are published than are said to be written")
        self.terms = terms

    def _join(self, body: records.Joined) -> None:
        before = len(self.joined)
        limits.check_size(before + body.count, len(self.events))
        self.joined += [microseconds(self.at)] * body.count
        if body.waiting:
            self.admissions |= dict.fromkeys(range(before + 1, len(self.joined) + 1), NEVER)

    def _merge(self, body: records.Merged, record: Record) -> None:
        terms = self._rules()
        require(not terms.is_bandit, "bandit mode has no merges")
        require(body.reason.strip(), "it gives no reason")
        require(body.entry != body.into, "the entry was merged into itself")
        for entry in (body.entry, body.into):
            require(1 <= entry <= len(self.joined), "no such entry has joined")
            require(self.admissions.get(entry) != NEVER, "the entry was still waiting")
            require(entry not in self.merges, "the entry was already merged")
        may_go = body.entry not in self.exclusions or body.into in self.exclusions
        require(may_go, "an excluded entry's forecasts went to one that can win")
        self.exclusions.setdefault(body.entry, microseconds(self.at))
        merged = (event.merge(record, terms, self._shelf) for event in self.events.values())
        results = [result for result in merged if result]
        self.results += results
        self.merges[body.entry] = [result.event for result in results]
        self._unscored_additions += len(self.events) - len(results)
        self._require_room()

    def _publish(self, body: records.Published) -> None:
        terms = self._rules()
        terms.check_group(body.group)
        require(body.event != FINAL, "events are numbered from 1")
        require(body.event not in self.events, "the event is already published")
        limits.check_size(len(self.joined), len(self.events) + 1)
        require(body.opens_at < body.closes_at <= body.due_at, "the event's times are out of order")
        if planned := body.scheduled_close:
            closed_early = body.imported and body.closes_at < planned <= body.due_at
            require(closed_early, "only imported history can have closed before its planned close")
        if body.reveals_at:
            check_reveal(body.opens_at, body.reveals_at, planned or body.closes_at)
        commitment = self.commitments.setdefault(body.event, body.commitment)
        require(commitment == body.commitment, "the event's commitment changed")
        if body.imported:
            require(not terms.is_bandit, "bandit mode has no imported history")
            require(not self.draws, "history was imported after a draw")
        else:
            require(self.at <= body.opens_at, "the commitment came after the event opened")
            if terms.has_prizes or self.version == 1:
                self._require_unopened_group(body.group)
            elif self._group_has_opened(body.group):
                self._require_no_result_in(body.group)
        self.events[body.event] = EventState(
            body, self.version, body.question, body.closes_at, body.due_at
        )
        if body.group:
            self._groups[body.group][body.event] = body.opens_at

    def _group_has_opened(self, group: str) -> bool:
        # Members that are published together may open together.
        return min(self._groups[group].values(), default=self.at) < self.at

    def _require_unopened_group(self, group: str) -> None:
        has_opened = self._group_has_opened(group)
        require(not has_opened, "the members of a group changed after one had opened")

    def _require_no_result_in(self, *groups: str) -> None:
        """Until then no draw can have used the group, so none is changed in retrospect."""
        has_one = self._groups_with_results.intersection(groups)
        require(not has_one, "the members of a group changed after one had a result")

    def _edit(self, body: records.Edited) -> None:
        event, terms = self._event(body.event), self._rules()
        before = event.group
        event.edit(body, self.at, terms)
        if body.group is not None:
            terms.check_group(body.group)
            self._require_no_result_in(before, body.group)
            self._groups[before].pop(body.event, None)
            if body.group:
                self._groups[body.group][body.event] = event.published.opens_at

    def _withdraw(self, number: int) -> None:
        event = self._event(number)
        require(self.at < event.published.opens_at, "the event had already opened")
        self._require_unopened_group(event.group)
        self._groups[event.group].pop(number, None)
        del self.events[number]

    def _close(self, body: records.Closed, record: Record) -> None:
        event = self._event(body.event)
        published = event.published
        # It cannot be withdrawn, so it is closed unopened and then annulled.
        is_called_off = (
            self.version > 1
            and not body.entries
            and self.at < published.opens_at
            and self._group_has_opened(event.group)
        )
        is_in_time = event.closes_at <= self.at or is_called_off
        require(is_in_time, "forecasts were revealed before the close")
        if condition := published.condition:
            is_member = condition.event in self._groups[event.group].keys() - {body.event}
            require(is_member, "the event and its condition are not in one group")
        event.close(record, len(self.joined), self._rules().scoring, self._shelf)

    def _add(self, body: records.Added, record: Record) -> None:
        event = self._event(body.event)
        if result := event.add(record, len(self.joined), self._rules(), self._shelf):
            self.results.append(result)
        else:
            self._unscored_additions += 1
        self._require_room()

    def _settle(self, body: records.Settled, record: Record) -> None:
        event = self._event(body.event)
        require(not (body.imported and self.draws), "history was imported after a draw")
        self.results.append(event.settle(record, self._rules()))
        self._groups_with_results |= {event.group} - {""}
        self._require_room()

    def _finalise(self, record: Record) -> None:
        self._rules()
        for event in self.events.values():
            require(event.is_settled, "an event was not yet settled")
            if (condition := event.published.condition) and event.status != "annulled":
                is_met = self.events[condition.event].outcome == condition.outcome
                require(is_met, "an event counts although its condition was not met")
        require(
            self._inputs_changed_at != self.at,
            "the final draw would leave out an earlier record that has the same time",
        )
        self.final = record

    def _announce(self, body: records.Announced, record: Record) -> None:
        terms = self._rules()
        require(body.event not in self.draws, "the draw's inputs were already announced")
        if body.event == FINAL:
            require(self.final, "the tournament was not yet finalised")
            if terms.is_bandit and self.version > 1:
                # Holding a round back would take its trial out of the final.
                held = sum(bool(draw.drawn) for draw in self.draws.values())
                require(held == len(self.events), "a round was not yet revealed")
        elif terms.is_bandit:
            opens_at = self._event(body.event).published.opens_at
            require(opens_at <= self.at, "the event was not yet open")
        else:
            event = self._event(body.event)
            require(event.counted_at and event.closes_at <= self.at, "the event was not yet closed")
        if self.version == 1:
            due = beacon.first_round_after(self.at + _VERSION_1_NOTICE) if terms.beacon else None
            require(body.beacon_round == due, "the beacon round is not the one due next")
        self.draws[body.event] = DrawState(body, record)

    def _reveal(self, body: records.Drawn, record: Record) -> None:
        require(body.event in self.draws, "the draw's inputs were not announced")
        draw = self.draws[body.event]
        require(not draw.drawn, "the draw was already held")
        if body.event != FINAL:
            require(self._event(body.event).counted_at, "the secret was revealed before the close")
        used = body.beacon.round if body.beacon else None
        require(used == draw.announced.beacon_round, "another beacon round was used")
        exists = used is None or beacon.due_at(used) <= self.at
        require(exists, "the beacon round did not exist yet")
        draw.drawn, draw.drawn_seq = self._shelf.keep(body), record.seq
        if winner := body.outcome.winner:
            self.selected[body.event] = winner
            if body.outcome.explored:
                self.explorers[body.event] = winner

    def _pass(self, entry: int) -> None:
        final = self.draws.get(FINAL)
        require(final and final.drawn, "the final draw was not yet held")
        assert final
        assert final.drawn
        prizes = prizes_after(final.drawn.load().outcome, self._rules().prize_kind, self.passed)
        require(entry in prizes, "the entry had no prize to pass on")
        self.passed.append(entry)
