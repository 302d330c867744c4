"""Publishing a live market's prices. Saving a forecast does none of this: a sweep does.

Readers see only what is published here, and the history is exactly that, dated when it was
published. So it tells no more than someone would have learned by watching. Between two batches
nothing that they see may change, whether by a forecast, a result, an approval or an exclusion.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from forecasting.bankrolls import START_POINTS
from forecasting.crowd import median_of, spread
from forecasting.prices import in_whole_percents, leading_level, levels_of, price_of, weights_of
from forecasting.publishing import is_price_due
from forecasting.scoring import Submissions
from forecasting.units import Floats, Ints, microseconds
from tournament.events.batches import batches
from tournament.events.holding import hold_events
from tournament.events.models import Event, Events
from tournament.forecasts.models import Forecast
from tournament.machinery.storage import save_fields
from tournament.prices.bankrolls import by_entry, market_of
from tournament.prices.history import Point, add_points, locked_prices, save_prices
from tournament.prices.latest import keep_as_priced, latest_forecasts, priced_forecasts
from tournament.prices.models import Price, PricePoint
from tournament.prices.reveals import due_to_reveal, is_revealed
from tournament.tournaments.models import Tournament

_DAY = 86_400 * 10**6
_NOTHING = np.empty(0, dtype=np.int64)


def _newest_forecast() -> Any:
    ids = Forecast.objects.filter(event=OuterRef("pk")).order_by("-pk").values("pk")
    return Subquery(ids[:1])


def due_events() -> Events:
    """Open events of live markets: at the reveal, then on a new forecast, bankrolls or day."""
    scores = F("tournament__scores_revision")
    has_news = (
        Q(newest__gt=Coalesce(F("price__last_forecast"), 0))
        | Q(price__revision__lt=scores, tournament__market_state__revision__gte=scores)
        | Q(price__day_ago_until__lte=microseconds(timezone.now()))
    )
    live = Event.objects.open().filter(tournament__is_live=True, tournament__is_staged=False)
    is_due = (is_revealed() & has_news) | Q(pk__in=due_to_reveal().values("pk"))
    return live.alias(newest=_newest_forecast()).filter(is_due)


def publish_prices(tournament: Tournament) -> None:
    due = due_events().filter(tournament=tournament).only("question_json", "tournament", "number")
    market = market_of(tournament)
    bankrolls = _bankrolls(tournament, market.points)
    for events in batches(tournament, list(due.order_by("pk"))):
        _publish(tournament, events, bankrolls, market.revision)


def _bankrolls(tournament: Tournament, known: Floats) -> Floats:
    """By entry number. Only those who hold one count, or strangers could make up the quorum."""
    numbers = np.fromiter(tournament.entries.not_excluded().values_list("number", flat=True), int)
    held = np.append(known, np.nan).take(numbers, mode="clip")
    held[np.isnan(held)] = known[0] if known.size else START_POINTS  # they have only just come
    return by_entry(held, numbers, numbers.max(initial=0) + 1)


def _publish(
    tournament: Tournament, events: Sequence[Event], bankrolls: Floats, revision: int
) -> None:
    these = Event.objects.filter(pk__in=[event.pk for event in events])
    with transaction.atomic():
        # Saves may commit out of order. Waiting for those in flight leaves no gap below these ids.
        list(these.select_for_update(no_key=True).order_by("pk").values("pk"))
        newest = {pk: last or 0 for pk, last in these.values_list("pk", _newest_forecast())}
    latest = latest_forecasts(tournament, events, max(newest.values(), default=0))
    is_open = tournament.terms.open_forecasts
    pooled = {it.pk: _Pooled(it, latest[it.pk], bankrolls, is_open=is_open) for it in events}
    with transaction.atomic():
        # One that has just gained options has rows of another length, and waits for the next sweep.
        held = hold_events(tournament, [event.number for event in events])
        questions = dict(held.values_list("pk", "question_json"))
        events = [it for it in events if questions.get(it.pk) == it.question_json]
        now = microseconds(timezone.now())
        prices = locked_prices(events)
        priced = {} if is_open else priced_forecasts(tournament, events, prices)
        points: list[Point] = []
        changed: list[Price] = []
        same: list[Price] = []
        for event in events:
            price, last, new = prices[event.pk], newest.get(event.pk, 0), pooled[event.pk]
            if price.is_closing or price.last_forecast > last:  # another worker was quicker
                continue
            before, row = _published(price), price.row
            price.last_forecast, price.revision = last, revision
            if is_open or is_price_due(new.forecasts, priced.get(event.pk), open_forecasts=False):
                row = new.row
                new.store_in(price)
                keep_as_priced(tournament, event, last, latest[event.pk])
            points += move_price(price, event, row, now)
            (same if _published(price) == before else changed).append(price)
        save_prices(changed, points)
        save_fields(same, "last_forecast", "revision")


def _published(price: Price) -> tuple[object, ...]:
    """New bankrolls often leave all this as it was."""
    rows = price.row.tobytes(), price.median.tobytes(), price.entries.tobytes()
    return *rows, price.priced_until, price.day_ago_until


class _Pooled:
    """What the forecasts of those with a bankroll come to. It is worked out before any lock."""

    def __init__(
        self, event: Event, latest: Submissions, bankrolls: Floats, *, is_open: bool
    ) -> None:
        question, held = event.question, bankrolls.take(latest.entries, mode="clip")
        counts = ~np.isnan(held)
        self.forecasts = latest.where(counts)
        self.row = self.median = self.spread = self.spread_ends = _NOTHING
        if not counts.any():
            return
        rows = self.forecasts.values
        self.row = in_whole_percents(question, price_of(question, rows, weights_of(held[counts])))
        if is_open:  # a median is often one person's forecast
            self.median = in_whole_percents(question, median_of(question, rows))
            histograms, ends = spread(question, rows)
            self.spread, self.spread_ends = histograms.ravel(), np.array(ends)

    def store_in(self, price: Price) -> None:
        price.entries, price.forecasters = self.forecasts.entries, len(self.forecasts.entries)
        price.priced_until = price.last_forecast
        price.median, price.spread, price.spread_ends = self.median, self.spread, self.spread_ends


def move_price(price: Price, event: Event, row: Ints, now: int) -> list[Point]:
    """A price that stays the same adds no point, so the history does not show who was active."""
    question, points = event.question, []
    if row.size and not np.array_equal(row, price.row):
        at = max(now, int(price.outline_times.max(initial=0)) + 1)
        if not price.point_count:
            price.day_ago = levels_of(question, row[None])[0]
        elif price.day_ago_until is None:
            price.day_ago_until = at + _DAY
        points = add_points(price, question, np.array([at]), row[None])
        price.was_live = True
    if price.day_ago_until is not None and price.day_ago_until <= now:
        _age(price, event, now)
    price.row, price.change = row, None
    if row.size:
        leading = leading_level(question, price.levels[-1])
        price.change = round(float(price.levels[-1, leading] - price.day_ago[leading]), 6)
    return points


def _age(price: Price, event: Event, now: int) -> None:
    points = PricePoint.objects.filter(event=event)
    then = points.filter(at__lte=now - _DAY).latest("at")
    price.day_ago = levels_of(event.question, then.row[None])[0]
    price.day_ago_until = None
    if then.place + 1 < price.point_count:
        following = points.filter(place=then.place + 1).values_list("at", flat=True).first()
        price.day_ago_until = (following or int(price.outline_times[-1])) + _DAY
