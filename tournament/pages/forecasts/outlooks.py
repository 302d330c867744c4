"""What is public of how an open event will be scored: its times, and its prices so far."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.utils.translation import gettext

from forecasting.at_stake import lone_loss, posted, price_loss, shares_left, turning_points
from forecasting.questions import Binary, MultipleChoice, Question
from forecasting.scoring import Scoring, Submissions, Window
from forecasting.units import WORST, Ints
from tournament.events.models import Event
from tournament.prices.models import Price, PricePoint
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered

_BYTES_EACH = 2000


def outcomes_of(question: Question) -> tuple[str, ...]:
    """Those that a card lists. For a number or a date they depend on the forecast."""
    if isinstance(question, MultipleChoice):
        return question.options
    return ("yes", "no") if isinstance(question, Binary) else ()


@dataclass(frozen=True)
class Outlook:
    question: Question
    scoring: Scoring
    window: Window
    members: int
    """Of its group, who share one stake."""
    prices: Submissions | None = field(repr=False)
    turnout: float
    """The share of the field that is in the price. The rest are taken to skip the event."""

    def loss_of(self, times: Sequence[int], forecasts: Sequence[Ints], outcome: str) -> float:
        """One expert's on the whole event, if the last of their forecasts stands."""
        given = posted(np.array(times, np.int64), self.question.stack(forecasts))
        return lone_loss(self.question, given, outcome, self.scoring, self.window) / WORST

    def others_loss(self, outcome: str) -> float:
        skipping = self.loss_of([], [], outcome)
        if self.prices is None:
            return skipping
        priced = price_loss(self.question, self.prices, outcome, self.scoring, self.window)
        return self.turnout * priced + (1 - self.turnout) * skipping

    @cached_property
    def others_losses(self) -> list[float]:
        return [self.others_loss(outcome) for outcome in outcomes_of(self.question)]

    @cached_property
    def for_script(self) -> dict[str, str]:
        """`left` has pairs: a time in milliseconds, and the share of the event that is left."""
        times = turning_points(self.window)
        left = zip(times, shares_left(self.scoring, self.window, times), strict=True)
        return {
            "others": " ".join(f"{loss:g}" for loss in self.others_losses),
            "left": " ".join(f"{time // 1000}:{share:g}" for time, share in left),
            "prices": f"{self.prices.times[-1]} {self.turnout:g}" if self.prices else "",
        }

    @property
    def against(self) -> str:
        if self.prices:
            # Translators: after a row of figures, such as "If yes +12, if no -30".
            return gettext("points, roughly, against the price")
        # Translators: after a row of figures, such as "If yes +12, if no -30".
        return gettext("points if the others give even odds, and fewer if they do better")


def outlooks_of(
    tournament: Tournament, events: Sequence[Event], quotes: Mapping[int, Quote]
) -> dict[int, Outlook]:
    """By the event's id. It reads the past prices of those only that have one of the `quotes`."""
    priced = Price.objects.filter(event__in=quotes)
    counts = dict(priced.values_list("event", "point_count"))

    def work_out() -> dict[int, Outlook]:
        sizes, prices = _group_sizes(tournament, events), _past_prices(quotes)
        entries = tournament.entries.not_excluded().count() if quotes else 0
        return {
            event.pk: Outlook(
                event.question,
                tournament.terms.scoring,
                event.window(),
                sizes.get(event.group, 1),
                prices.get(event.pk),
                quotes[event.pk].forecasters / max(entries, quotes[event.pk].forecasters)
                if event.pk in prices
                else 0,
            )
            for event in events
        }

    return remembered(
        tournament,
        ("outlooks", *(event.pk for event in events)),
        work_out,
        size=lambda found: sum(
            _BYTES_EACH + (it.prices.values.nbytes if it.prices else 0) for it in found.values()
        ),
        stamp=(
            tournament.revision,
            *((pk, counts.get(pk), it.forecasters) for pk, it in quotes.items()),
        ),
    )


def _group_sizes(tournament: Tournament, events: Sequence[Event]) -> Counter[str]:
    groups = {event.group for event in events} - {""}
    grouped = tournament.events.published().filter(group__in=groups)
    return Counter(grouped.values_list("group", flat=True))


def _past_prices(quotes: Mapping[int, Quote]) -> dict[int, Submissions]:
    """At the times of the charts' points, so that a long history costs no more than a short one."""
    outlines = Price.objects.filter(event__in=quotes).values_list("outline_times", flat=True)
    wanted = {time for outline in outlines for time in outline.tolist()}
    points = PricePoint.objects.filter(event__in=quotes, at__in=wanted).order_by("event", "at")
    found = {}
    for pk, own in groupby(points.values_list("event", "at", "row"), itemgetter(0)):
        _, times, rows = zip(*own, strict=True)
        found[pk] = posted(np.array(times), quotes[pk].event.question.stack(rows))
    return found
