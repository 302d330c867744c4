"""The way in: from evidence to a report, a report card or a comparison."""

from collections import Counter
from functools import cached_property

from forecasting.errors import InvalidInput
from forecasting.questions import Binary
from forecasting.report import cards, crowd, events, track_record
from forecasting.report.evidence import Evidence
from forecasting.report.means import compare
from forecasting.report.ratings import Ratings
from forecasting.report.results import (
    LEAST_POOL,
    Card,
    Comparison,
    EventRow,
    ExpertRow,
    Report,
    Side,
    Summary,
)
from forecasting.report.scored import MEDIAN, PRICE, UNINFORMED, Scored
from forecasting.report.wording import say
from forecasting.units import Floats, Ints

TOP = 20
_YARDSTICKS = (PRICE, MEDIAN, UNINFORMED)


class Analysis:
    """Each part is worked out when it is first asked for, and once."""

    def __init__(self, evidence: Evidence) -> None:
        self._scored = Scored(evidence)

    @cached_property
    def _ratings(self) -> Ratings:
        return Ratings(self._scored.answers, self._scored.trials)

    @cached_property
    def _log_ratings(self) -> Ratings:
        return Ratings(self._scored.log_answers(), self._scored.trials)

    @cached_property
    def experts(self) -> dict[int, ExpertRow]:
        """By entry number, from first place down. One who answered nothing has no row."""
        scored, ratings = self._scored, self._ratings
        if not scored.events:
            return {}
        calibrations = track_record.calibrations(scored, scored.latest, scored.size)
        coverages = track_record.coverages(scored, scored.latest, scored.size)
        may_be_best = ratings.uncertainty.may_be_best(int(ratings.order[0]))
        return {
            number: ExpertRow(
                ratings.of_expert(number),
                float(self._log_ratings.fit.skills[number]),
                bool(may_be_best[number]),
                calibrations[number],
                coverages[number],
            )
            for number in ratings.order.tolist()
        }

    def card(self, number: int) -> Card | None:
        row = self.experts.get(number)
        return cards.card(self._scored, self._ratings, row) if row else None

    def compare(self, first: Side, second: Side, least_pool: int = LEAST_POOL) -> Comparison:
        """On the events that both answered. A pool too small to hide a member is refused."""
        return compare(self.losses(first, least_pool), self.losses(second, least_pool), self.trials)

    def losses(self, side: Side, least_pool: int = LEAST_POOL) -> Floats:
        """On each event, with NaN for a skip."""
        is_pool = side.kind in ("pool", "bots", "people")
        if is_pool and len(self._scored.pools.get(side, ())) < least_pool:
            raise InvalidInput(say("pool_too_small", least=least_pool))
        return self._scored.losses(side)

    @property
    def trials(self) -> Ints:
        return self._scored.trials

    def report(self) -> Report:
        rows = events.event_rows(self._scored)
        summary = self._summary(rows) if self._scored.events else Summary()
        return Report(summary, [*self.experts.values()], rows)

    def _summary(self, event_rows: list[EventRow]) -> Summary:
        scored, ratings, logs = self._scored, self._ratings, self._log_ratings
        rows, prices = list(self.experts.values()), scored.history(PRICE)
        calibration, coverage = track_record.of_one_side(scored, prices)
        records = (it for row in rows for it in (row.calibration, row.coverage) if it)
        faults = Counter(it.verdict for it in records if it.verdict not in ("too_few", "no_fault"))
        sides = _YARDSTICKS if event_rows else (UNINFORMED,)
        losses = {side: scored.losses(side) for side in sides}
        yardsticks = [ratings.of_losses(side, losses[side]) for side in sides]
        leader = scored.losses(rows[0].rating.side)
        return Summary(
            experts=len(rows),
            events=len(scored.events),
            trials=int(scored.trials.max()) + 1,
            forecasts=len(scored.answers.losses),
            is_yes_or_no=all(isinstance(event.question, Binary) for event in scored.events),
            top=[row.rating for row in rows[:TOP]],
            is_tied=any(row.rating.place == 1 for row in rows[1:2]),
            yardsticks=yardsticks,
            contenders=[row.rating.side.number for row in rows[1:TOP] if row.may_be_best],
            all_contenders=sum(row.may_be_best for row in rows[1:]),
            with_intervals=sum(bool(row.rating.interval) for row in rows),
            behind_uninformed=ratings.behind(yardsticks[-1].skill),
            price_against_leader=compare(losses[PRICE], leader, scored.trials)
            if event_rows
            else None,
            log_top=[logs.of_expert(number) for number in logs.order[:TOP].tolist()],
            log_yardsticks=[logs.of_losses(side, scored.log_losses(side)) for side in sides],
            sizes=crowd.crowd_sizes(scored),
            pools=crowd.pools(scored, ratings),
            calibration=calibration,
            curve=track_record.curve_of(scored, prices),
            coverage=coverage,
            verdicts=dict(faults.most_common()),
            surprises=events.surprises(event_rows),
            disputed=events.most_disputed(event_rows),
            halves=crowd.halves(scored),
        )
