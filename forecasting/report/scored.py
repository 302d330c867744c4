"""Evidence with its losses: the experts', and those of forecasts pooled from theirs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from forecasting.bankrolls import Bankrolls
from forecasting.crowd import median_of
from forecasting.prices import price_of, weights_of
from forecasting.questions import MultipleChoice, Question
from forecasting.report import forecasts
from forecasting.report.evidence import Evidence, ResolvedEvent
from forecasting.report.results import LEAST_POOL, Side
from forecasting.report.skill import Answers
from forecasting.rules.market import default_stake
from forecasting.scoring import Scores, Submissions, final_scores, score, widened
from forecasting.units import WORST, Bools, Floats, Ints, microseconds

PRICE, MEDIAN, UNINFORMED = Side("price"), Side("median"), Side("uninformed")
_MOMENTS = 24

History = list[Submissions | None]
"""One side's forecasts of each event, or None where it gave none."""


def _scores(event: ResolvedEvent, given: Submissions) -> Scores:
    if event.window is None:
        return final_scores(event.question, given, event.outcome)
    scores = score(event.question, given, event.outcome, "average", event.window)
    assert scores
    return scores


def _uninformed(question: Question) -> Submissions:
    """It evens out again whenever options are added."""
    times, rows = [1], [forecasts.uninformed(question)]
    if isinstance(question, MultipleChoice):
        times += [microseconds(addition.at) for addition in question.added]
        rows = [question.split(forecasts.uninformed(it)[None], it)[0] for it in question.stages]
    return Submissions(np.ones(len(times), np.int64), np.array(times), np.array(rows))


def _in_time(event: ResolvedEvent, given: Submissions) -> Submissions:
    window = event.window
    return given.before(min(window.known, window.scheduled_close) if window else None)


def _pooled(
    event: ResolvedEvent, given: Submissions, pool: Callable[[Submissions], Ints]
) -> Submissions | None:
    """Under average scoring a pool is scored over time too, or it would have the last word."""
    if not len(given.entries):
        return None
    times = moments = np.unique(given.times) if event.window else given.times.max(keepdims=True)
    if len(times) > _MOMENTS:
        edges = np.linspace(times[0], times[-1], _MOMENTS).astype(np.int64)
        if blind := event.window and event.window.blind:  # much rides on the moment before its end
            edges = np.union1d(edges, np.clip([blind.ends - 1, blind.ends], edges[0], edges[-1]))
        times, moments = edges, np.append(edges[:-1] + np.diff(edges) // 2, times[-1])
    rows = [pool(given.where(given.times <= moment).latest()) for moment in moments]
    return Submissions(np.ones_like(times), times, event.question.stack(rows))


def _weighted(event: ResolvedEvent, weights: Floats, latest: Submissions) -> Ints:
    return price_of(event.question, latest.values, weights[latest.entries])


def _median(event: ResolvedEvent, latest: Submissions) -> Ints:
    return median_of(event.question, latest.values)


class Scored:
    """Arrays over experts are by entry number. Events that no entrant answered are left out."""

    def __init__(self, evidence: Evidence) -> None:
        self.entrants, self._stake = evidence.entrants, evidence.stake
        numbers = [entrant.number for entrant in evidence.entrants]
        self.size = max(numbers, default=0) + 1
        is_entrant = np.zeros(self.size + 1, np.bool_)
        is_entrant[numbers] = True
        self.events: list[ResolvedEvent] = []
        for event in evidence.events:
            given = _in_time(event, event.submissions)
            is_kept = is_entrant[given.entries.clip(max=self.size)]
            if is_kept.any():
                kept = given if is_kept.all() else given.where(is_kept)
                self.events.append(replace(event, submissions=kept))

        names: dict[Hashable, int] = {}
        keys = (it.group or it.stretch or place for place, it in enumerate(self.events))
        self.trials: Ints = np.array([names.setdefault(key, len(names)) for key in keys], np.int64)
        """Each event's trial, numbered in the order of their first events."""
        self.latest = [_latest(event.submissions) for event in self.events]
        self._scores = [_scores(event, event.submissions) for event in self.events]
        self.answers = self._answers([scores.losses / WORST for scores in self._scores])
        self._histories: dict[Side, History] = {}

    def _answers(self, losses: list[Floats]) -> Answers:
        return Answers.of([latest.entries for latest in self.latest], losses, self.size)

    def log_answers(self) -> Answers:
        pairs = zip(self.events, self.latest, strict=True)
        return self._answers(
            [forecasts.log_losses(it.question, last.values, it.outcome) for it, last in pairs]
        )

    @cached_property
    def pools(self) -> dict[Side, list[int]]:
        """The members of each pool who answered something."""
        answered, pools = np.bincount(self.answers.experts, minlength=self.size), defaultdict(list)
        for entrant in self.entrants:
            if answered[entrant.number]:
                pools[Side("bots" if entrant.is_bot else "people")].append(entrant.number)
                for field, value in entrant.fields.items():
                    if value:
                        pools[Side("pool", field=field, value=value)].append(entrant.number)
        return dict(pools)

    def history(self, side: Side) -> History:
        if side.kind == "expert":
            return self._own_history(side.number)
        if side not in self._histories:
            each = zip(self.events, self.latest, self._pooled_history(side), strict=True)
            self._histories[side] = [
                own if side == UNINFORMED or len(latest.entries) >= event.least_crowd else None
                for event, latest, own in each
            ]
        return self._histories[side]

    def losses(self, side: Side) -> Floats:
        """On each event, with NaN for a skip."""
        if side.kind == "expert":
            events, places = self.answers_of(side.number)
            losses = np.full(len(self.events), np.nan)
            losses[events] = self.answers.losses[places]
            return losses
        if side == UNINFORMED:
            return np.array([scores.uninformed / WORST for scores in self._scores])
        pairs = zip(self.events, self.history(side), strict=True)
        return np.array(
            [_scores(it, own).losses[0] / WORST if own else np.nan for it, own in pairs]
        )

    def log_losses(self, side: Side) -> Floats:
        return np.array(
            [
                forecasts.log_losses(it.question, own.values[-1:], it.outcome)[0] if own else np.nan
                for it, own in zip(self.events, self.history(side), strict=True)
            ]
        )

    def answers_of(self, number: int) -> tuple[Ints, Ints]:
        """The events that an expert answered, and where `answers` has each."""
        order, starts = self._by_expert
        places = order[starts[number] : starts[number + 1]] if 0 < number < self.size else order[:0]
        return np.searchsorted(self.answers.starts, places, "right") - 1, places

    @cached_property
    def _by_expert(self) -> tuple[Ints, Ints]:
        counts = np.bincount(self.answers.experts, minlength=self.size)
        return np.argsort(self.answers.experts, kind="stable"), np.append(0, counts.cumsum())

    def _own_history(self, number: int) -> History:
        history: History = [None] * len(self.events)
        for place in self.answers_of(number)[0].tolist():
            given = self.events[place].submissions
            rows = slice(*np.searchsorted(given.entries, [number, number + 1]))
            history[place] = Submissions(given.entries[rows], given.times[rows], given.values[rows])
        return history

    def _pooled_history(self, side: Side) -> Iterator[Submissions | None]:
        if side == PRICE:
            yield from self._prices()
        elif side == MEDIAN:
            yield from (_pooled(it, it.submissions, partial(_median, it)) for it in self.events)
        elif side == UNINFORMED:
            yield from (_uninformed(it.question) for it in self.events)
        else:
            is_member, equal = self._members(side), np.ones(self.size)
            for event in self.events:
                given = event.submissions.where(is_member[event.submissions.entries])
                is_enough = given.is_latest.sum() >= min(event.least_crowd, LEAST_POOL)
                yield _pooled(event, given, partial(_weighted, event, equal)) if is_enough else None

    def _members(self, side: Side) -> Bools:
        is_member = np.zeros(self.size, np.bool_)
        is_member[self.pools[side]] = True
        return is_member

    def _prices(self) -> Iterator[Submissions | None]:
        members = defaultdict(list)
        for place, event in enumerate(self.events):
            members[event.group or place].append(place)
        waiting = sorted(
            ((max(self.events[at].settled for at in each), each) for each in members.values()),
            reverse=True,
        )
        players = np.flatnonzero(np.bincount(self.answers.experts))
        bankrolls = Bankrolls(len(players), self._stake or default_stake(len(self.events)))
        weights = np.ones(self.size)
        for event in self.events:
            if event.prices:
                prices = _in_time(event, event.prices)
                yield prices if len(prices.times) else None
                continue
            while waiting and waiting[-1][0] < event.closed:
                _, places = waiting.pop()
                rows = [widened(self._scores[at].row(), self.size - 1)[players] for at in places]
                bankrolls.settle(np.sum(rows, axis=0) // len(rows))
                weights[players] = weights_of(bankrolls.points)
            yield _pooled(event, event.submissions, partial(_weighted, event, weights))


def _latest(given: Submissions) -> Submissions:
    """Most events have no updates, and need no copy."""
    return given if given.is_latest.all() else given.latest()
