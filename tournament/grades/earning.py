"""What each event is worth, and what each entry earned of it. docs/classes.md has the rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from forecasting.scoring import widened
from forecasting.units import WORST, Bools, Floats, Ints, microseconds
from tournament.events.batches import batches
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.status import Status
from tournament.grades.models import Excuse
from tournament.resolution.models import Settlement
from tournament.standings.leaderboard import Span
from tournament.tournaments.models import Tournament


class Earnings(NamedTuple):
    """Of one event that counts. Arrays are by entry number, and index 0 is for those with none."""

    event: Event
    losses: Floats
    possible: Floats
    """The event's worth, or 0 for an entry that was excused or not asked."""
    earned: Floats
    is_answered: Bools
    """With a forecast that counts."""
    is_too_late: Bools
    is_excused: Bools


class Syllabus:
    """The published events of a span, in the order of their numbers."""

    def __init__(self, tournament: Tournament, span: Span) -> None:
        self.tournament = tournament
        published = list(tournament.events.published().defer(*LONG_TEXTS).order_by("number"))
        chosen = set(span.events(tournament).values_list("pk", flat=True))
        self.events = [event for event in published if event.pk in chosen]
        self.counting = [event for event in self.events if _counts(event)]
        self._members = Counter(map(_trial, published))
        self._settled = Counter(_trial(event) for event in published if event.resolution)
        self._counted = Counter(_trial(event) for event in published if _counts(event))

    def earnings(self) -> Iterator[Earnings]:
        for events in batches(self.tournament, self.counting):
            yield from self._earnings_of(events)

    def _earnings_of(self, events: Sequence[Event]) -> Iterator[Earnings]:
        entries, by_id = self.tournament.entry_count, {event.pk: event for event in events}
        excused = defaultdict(list)
        for pk, number in Excuse.objects.filter(event__in=by_id).values_list(
            "event", "entry__number"
        ):
            excused[pk].append(number)
        results = Settlement.objects.scoring().filter(event__in=by_id)
        for pk, row, forecasters, asked in results.values_list(
            "event", "losses", "event__summary__forecasters", "event__asked__number"
        ):
            event, losses = by_id[pk], widened(row[: entries + 1], entries) / WORST
            has_forecast, is_excused = self._among(forecasters), self._among(excused[pk])
            is_answered = has_forecast
            if event.known_at and event.known_at < event.closes_at:
                in_time = event.forecasts.filter(at__lt=microseconds(event.known_at))
                is_answered = self._among(list(in_time.values_list("entry__number", flat=True)))
            is_due = ~is_excused
            if self.tournament.terms.asks_one_expert:
                is_due &= self._among([asked] if asked else [])
            worth, weight = self._shares(event)
            earned = (worth - weight * losses) * (is_answered & is_due)
            possible, is_too_late = np.where(is_due, worth, 0.0), has_forecast & ~is_answered
            yield Earnings(event, losses, possible, earned, is_answered, is_too_late, is_excused)

    def _shares(self, event: Event) -> tuple[float, float]:
        """Its worth, and the weight of its loss. A group is worth 1.

        As in a draw, a member that counts for nobody leaves its worth to the others, at a loss of
        0. A weight that depended on which members count would reward a false report.
        """
        trial = _trial(event)
        weight = 1 / self._members[trial]
        return weight * self._settled[trial] / self._counted[trial], weight

    def _among(self, numbers: Ints | list[int]) -> Bools:
        """Someone may have joined since the tournament was loaded."""
        found = np.asarray(numbers, dtype=np.int64)
        is_among = np.zeros(self.tournament.entry_count + 1, dtype=np.bool_)
        is_among[found[found < len(is_among)]] = True
        return is_among


def _trial(event: Event) -> str | int:
    return event.group or event.number


def _counts(event: Event) -> bool:
    """Under average scoring, an outcome can be known before any forecast has weight."""
    if event.resolution != Status.RESOLVED:
        return False
    is_averaged = event.tournament.terms.scoring == "average"
    return not is_averaged or event.window(event.known_at).counted_weight > 0
