"""The inputs of each draw, from a tournament's history. The server and the verifier share it.

Inputs depend on the draw's moment alone, so a late worker changes nothing. Nor does it change the
beacon round, so whoever runs the server cannot choose that by waiting.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cached_property

import numpy as np

from forecasting.receipts import beacon
from forecasting.receipts.eligibility import Bar, Eligibility
from forecasting.receipts.losses import LossRows, PoolLosses
from forecasting.receipts.receipt import Inputs, Purse, Setup, final_uses_beacon, purse_of
from forecasting.receipts.records import VERSION
from forecasting.rules.fpl_elf_eps import UNSEEN
from forecasting.scoring import widened
from forecasting.terms import DrawKind, Terms
from forecasting.trials import NEVER, Result, Scheduled, Trials
from forecasting.units import Ints, moment_of


def _by_entry(times: Mapping[int, int], entries: int, otherwise: int) -> Ints:
    array = np.full(entries + 1, otherwise)
    array[list(times)] = list(times.values())
    return array


class History:
    def __init__(
        self,
        slug: str,
        terms: Terms,
        *,
        joined: Sequence[int],
        admissions: Mapping[int, int],
        exclusions: Mapping[int, int],
        events: Sequence[Scheduled],
        results: Iterable[Result],
    ) -> None:
        """`joined` holds the times of entries 1, 2, ...; `results` come in ledger order.

        `admissions` has those entries that had to wait, with NEVER for any that still does.
        """
        self.slug, self.terms = slug, terms
        self.events = {event.number: event for event in events}
        self._results = list(results)
        self._entries = len(joined)
        self.trials = Trials(events, self._results, self._entries)
        self._joined = np.array([NEVER, *joined], dtype=np.int64)
        self._admitted = _by_entry(admissions, self._entries, -NEVER)
        self._excluded = _by_entry(exclusions, self._entries, NEVER)
        self._start = min((event.opens for event in events), default=NEVER)
        self.explorers: dict[int, int] = {}
        """In bandit mode, the entry that each exploring round picked. Callers add to it."""
        self.rows = self.trials.rows
        """What draws see of each version of each trial."""
        if terms.is_bandit:
            self.rows = LossRows(self.rows.count, self._entries, self._explored_row)

    def moment(self, number: int) -> int:
        event = self.events[number]
        return event.opens if self.terms.is_bandit else event.closes

    def eligible(self, moment: int) -> Ints:
        """Those who are in, whatever they answered. A bandit's line-up is fixed at the start."""
        joined_by = min(moment, self._start) if self.terms.is_bandit else moment
        is_in = np.maximum(self._joined, self._admitted) < joined_by
        return np.flatnonzero(is_in & (self._excluded >= moment))

    def round_pool(self, number: int, forecasters: Ints) -> Ints:
        moment = self.moment(number)
        if self.terms.is_bandit:
            return self.eligible(moment)
        # Not `eligible`: imported entries joined after their events closed.
        is_in = (self._admitted[forecasters] < moment) & (self._excluded[forecasters] >= moment)
        return forecasters[is_in]

    def eligibility(
        self,
        moment: int,
        forecasters_of: Callable[[int], Ints],
        selected: Mapping[int, int],
        rule: int,
    ) -> Eligibility:
        """For a final draw at `moment`, by which every event is settled.

        `selected` has the entry that each event's draw picked.
        """
        answered = np.zeros(self._entries + 1, dtype=np.int64)
        for number in self.events:
            answered[forecasters_of(number)] += 1
        out = np.setdiff1d(np.arange(1, self._entries + 1), self.eligible(moment))
        barred = {entry: self._bar(entry, moment) for entry in out.tolist()}
        unscored = (forecasters_of(number) for number in self.events.keys() - self.scoring.keys())
        share = self.terms.required_share
        asked = None
        if self.terms.is_bandit:
            asked = [entry for number, entry in selected.items() if number in self.scoring]
        return Eligibility.of(barred, answered, len(self.events), unscored, share, rule, asked)

    def _bar(self, entry: int, moment: int) -> Bar:
        if self._excluded[entry] < moment:
            return "excluded"
        return "waiting" if self._admitted[entry] >= moment else "after_roster"

    def round_setup(self, number: int, pool: Ints, version: int = VERSION) -> Setup:
        # An imported draw's round would long be public, and so prove nothing.
        is_replay = self.events[number].imported and version > 1
        notice = None if is_replay else beacon.ROUND_NOTICE
        return self._setup(str(number), "round", self.moment(number), pool, None, notice, version)

    def final_setup(self, moment: int, pool: Ints, version: int = VERSION) -> Setup:
        purse = purse_of(self.terms)
        if purse.kind == "no-draw":
            totals = sum(map(self.event_row, self.scoring), np.zeros(self._entries + 1, np.int64))
            purse = purse_of(self.terms, len(self.events), tuple(totals[pool].tolist()))
        notice = beacon.FINAL_NOTICE if final_uses_beacon(self.terms) else None
        return self._setup("final", "final", moment, pool, purse, notice, version)

    def draw_held_now(self, moment: int) -> tuple[Inputs, Ints]:
        """What a round among all who are in would use, with no wait for due dates."""
        names, losses = self._trials_at(moment, self.eligible(moment), due_only=False)
        rule = self.terms.draw_rule("round", self._line_up)
        setup = Setup.of("", rule, names.tolist(), losses, purse=None, beacon_round=None)
        return setup.inputs, np.asarray(losses)

    def event_row(self, number: int) -> Ints:
        """The losses on one of the `scoring` events, by entry number."""
        return widened(np.asarray(self.scoring[number].row), self._entries)

    def event_losses(self) -> tuple[list[int], Ints]:
        """The events that now score, by close, and `losses[event, entry number]`."""
        numbers = sorted(self.scoring, key=lambda number: (self.events[number].closes, number))
        losses = np.empty((len(numbers), self._entries + 1), dtype=np.int64)
        for into, number in zip(losses, numbers, strict=True):
            into[:] = self.event_row(number)
        return numbers, losses

    @cached_property
    def scoring(self) -> dict[int, Result]:
        """The results whose losses count now, by event."""
        latest = {result.event: result for result in self._results}
        return {number: result for number, result in latest.items() if result.row is not None}

    @cached_property
    def _line_up(self) -> int:
        return len(self.eligible(self._start))

    def _explored_row(self, index: int) -> Ints:
        explorer = self.explorers[self.trials.names[index]]
        row = np.full(self._entries + 1, UNSEEN)
        row[explorer] = self.trials.row(index)[explorer]
        return row

    def _trials_at(
        self, moment: int, pool: Ints, *, due_only: bool, version: int = VERSION
    ) -> tuple[Ints, PoolLosses]:
        indexes, names = self.trials.counting_at(moment, due_only=due_only), self.trials.names
        if version == 1:
            indexes = indexes[np.argsort(names[indexes])]
        if self.terms.is_bandit:
            explorers = [self.explorers.get(name, 0) for name in names[indexes].tolist()]
            indexes = indexes[np.isin(explorers, pool)]
        return names[indexes], PoolLosses(self.rows, indexes, pool)

    def _setup(
        self,
        label: str,
        kind: DrawKind,
        moment: int,
        pool: Ints,
        purse: Purse | None,
        notice: timedelta | None,
        version: int,
    ) -> Setup:
        names, losses = self._trials_at(moment, pool, due_only=kind == "round", version=version)
        beacon_round = None
        if self.terms.beacon and notice:
            beacon_round = beacon.first_round_after(moment_of(moment) + notice)
        return Setup.of(
            f"{self.slug}/{label}",
            self.terms.draw_rule(kind, self._line_up),
            names.tolist(),
            losses,
            purse=purse,
            beacon_round=beacon_round,
            version=version,
        )
