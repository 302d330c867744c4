"""The inputs of each draw, from a tournament's history. The server and the verifier share it.

Inputs depend on the draw's moment alone, so a late worker changes nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

import numpy as np

from forecasting.lotteries import NEVER, Lotteries, Result, Scheduled
from forecasting.receipts.receipt import Inputs, Purse
from forecasting.rules.fpl_elf_eps import UNSEEN
from forecasting.scoring import widened
from forecasting.terms import DrawKind, Terms
from forecasting.units import Ints


def _is_run(rising: Ints) -> bool:
    return len(rising) > 0 and rising[-1] - rising[0] == len(rising) - 1


def _submatrix(matrix: Ints, rows: Ints, columns: Ints) -> Ints:
    """Most draws use an unbroken run of lotteries, which needs no copy of its own."""
    matrix = matrix[rows[0] : rows[-1] + 1] if _is_run(rows) else matrix.take(rows, axis=0)
    if _is_run(columns):
        return matrix[:, columns[0] : columns[-1] + 1].copy()
    return matrix.take(columns, axis=1)


class History:
    def __init__(
        self,
        slug: str,
        terms: Terms,
        joined: Ints,
        exclusions: dict[int, int],
        events: Sequence[Scheduled],
        results: Iterable[Result],
    ) -> None:
        """`joined` holds the times of entries 1, 2, ...; `results` come in ledger order."""
        self.slug, self.terms = slug, terms
        self.events = {event.number: event for event in events}
        self._results = list(results)
        self._lotteries = Lotteries(events, self._results, len(joined))
        self._joined = np.concatenate([[NEVER], joined]).astype(np.int64)
        self._excluded = np.full(len(self._joined), NEVER)
        self._excluded[list(exclusions)] = list(exclusions.values())
        self._start = min((event.opens for event in events), default=NEVER)
        self.explorers: dict[int, int] = {}
        """In bandit mode, the entry that each exploring round picked. Callers add to it."""

    def moment(self, number: int) -> int:
        event = self.events[number]
        return event.opens if self.terms.is_bandit else event.closes

    def round_draw(self, number: int, forecasters: Ints) -> tuple[Inputs, Ints]:
        moment = self.moment(number)
        pool = self.eligible(moment)
        if not self.terms.is_bandit:
            pool = forecasters[self._excluded[forecasters] >= moment]
        return self._draw(f"{self.slug}/{number}", "round", moment, pool, due_only=True)

    def draw_held_now(self, moment: int) -> tuple[Inputs, Ints]:
        """What a draw among all eligible entries would use, for showing odds."""
        return self._draw("", "round", moment, self.eligible(moment), due_only=False)

    def final_draw(self, moment: int, forecasters: Iterable[Ints]) -> tuple[Inputs, Ints]:
        """`forecasters` holds, for each event, the entries that answered it."""
        answered = np.zeros(len(self._joined), dtype=np.int64)
        for entries in forecasters:
            answered[entries] += 1
        pool = self.eligible(moment)
        pool = pool[100 * answered[pool] >= self.terms.required_share * len(self.events)]
        purse = Purse(self.terms.prize_kind, self.terms.prizes)
        if purse.kind == "no-draw":
            totals = tuple(self.event_losses()[1].sum(axis=0)[pool].tolist())
            purse = Purse(purse.kind, purse.amounts, len(self.events), totals)
        return self._draw(f"{self.slug}/final", "final", moment, pool, due_only=False, purse=purse)

    def eligible(self, moment: int) -> Ints:
        """A bandit's roster is fixed when its first event opens."""
        joined_by = min(moment, self._start) if self.terms.is_bandit else moment
        return np.flatnonzero((self._joined < joined_by) & (self._excluded >= moment))

    def event_losses(self) -> tuple[list[int], Ints]:
        """The events that now score, by close, and `losses[event, entry number]`."""
        latest = {result.event: result.row for result in self._results}
        rows = {number: row for number, row in latest.items() if row is not None}
        numbers = sorted(rows, key=lambda number: (self.events[number].closes, number))
        losses = np.empty((len(numbers), len(self._joined)), dtype=np.int64)
        for into, number in zip(losses, numbers, strict=True):
            into[:] = widened(rows[number], len(into) - 1)
        return numbers, losses

    def _draw(
        self,
        draw_id: str,
        kind: DrawKind,
        moment: int,
        pool: Ints,
        *,
        due_only: bool,
        purse: Purse | None = None,
    ) -> tuple[Inputs, Ints]:
        rows = self._lotteries.counting_at(moment, due_only=due_only)
        names = self._lotteries.names[rows]
        losses = _submatrix(self._lotteries.losses, rows, pool)
        if self.terms.is_bandit:
            explorers = np.array([self.explorers.get(name, 0) for name in names.tolist()])
            seen = explorers.reshape(-1, 1) == pool
            counts = seen.any(axis=1)
            names, losses = names[counts], np.where(seen, losses, UNSEEN)[counts]
        rule = self.terms.draw_rule(kind, roster=len(self.eligible(self._start)))
        inputs = Inputs(
            draw=draw_id,
            rule=rule.name,
            parameters=asdict(rule),
            pool=pool.tolist(),
            lotteries=names.tolist(),
            purse=purse,
            uses_beacon=self.terms.beacon,
        )
        return inputs, losses
