"""The price at the top of an event's page, which an open page fetches again as it moves."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from forecasting.publishing import BATCH, QUORUM
from forecasting.questions import MultipleChoice
from forecasting.receipts.canonical import sha256
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.pages.access import Visit, query, tournament_page
from tournament.pages.caching import wording
from tournament.pages.prices.charts import price_over_time, shown_options
from tournament.prices.models import Price
from tournament.prices.quotes import Quote
from tournament.prices.reach import Reach, reach_of
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered
from tournament.visibility import visible_quotes

_LISTED_OPTIONS = 8


@dataclass(frozen=True)
class PriceBox:
    tournament: Tournament
    event: Event
    quote: Quote | None
    reach: Reach | None = None
    """Of the reader's own forecast."""
    quorum, batch = QUORUM, BATCH

    @property
    def is_blind(self) -> bool:
        return self.awaits_price and self.event.is_blind

    @property
    def awaits_price(self) -> bool:
        is_live = self.tournament.terms.live_market and self.event.status is Status.OPEN
        return is_live and self.quote is None

    @property
    def is_withheld(self) -> bool:
        return self.quote is None and self.event.is_unsealed and self.event.forecaster_count > 0

    @property
    def is_pending(self) -> bool:
        return bool(self.quote and not (self.quote.has_price or self.tournament.is_bandit))

    @property
    def may_move(self) -> bool:
        return self.awaits_price or self.is_pending or bool(self.quote and self.quote.is_live)

    @property
    def options(self) -> list[tuple[str, float]]:
        """The likeliest, with their prices."""
        question = self.event.question
        if not (self.quote and isinstance(question, MultipleChoice)):
            return []
        chances = question.probabilities(self.quote.price)
        shown = shown_options(self.event, chances, _LISTED_OPTIONS)
        return sorted(((shown[at], chances[at]) for at in shown), key=lambda pair: -pair[1])

    @cached_property
    def stamp(self) -> str:
        """Of what is shown and nothing else."""
        quote = self.quote
        figures = quote and (quote.price.tolist(), quote.median.tolist(), quote.trend.tolist())
        counts = quote and (quote.forecasters, quote.change)
        return sha256(repr((figures, counts, self.may_move, self.is_blind)).encode())[:16]

    @property
    def stamp_for_reader(self) -> str:
        return f"{self.stamp}{self.reach.name if self.reach else ''}"

    @cached_property
    def chart(self) -> SafeString:
        """Every reader of a moving price asks for the same one."""
        quote, minute = self.quote, timezone.now().replace(second=0, microsecond=0)
        if quote is None or self.is_pending or not quote.shows_history:
            return SafeString()

        def draw() -> str:
            price = Price.objects.filter(event=self.event).first()
            return str((price and price_over_time(quote, price, minute)) or "")

        key = "price chart", self.event.pk, wording()
        stamp = self.tournament.revision, self.stamp, quote.is_live and minute
        return mark_safe(remembered(self.tournament, key, draw, stamp=stamp))


def price_box(tournament: Tournament, event: Event, visit: Visit | None = None) -> PriceBox:
    reader, entry = (visit.reader, visit.entry) if visit else (None, None)
    quote = visible_quotes(tournament, [event], reader).get(event.pk)
    is_asked = entry is not None and event.status is Status.OPEN
    reach = reach_of(entry, [event]).get(event.pk) if entry and is_asked else None
    return PriceBox(tournament, event, quote, reach)


@tournament_page
def newer_box(visit: Visit, number: int) -> HttpResponse:
    box = price_box(visit.tournament, visit.event(number), visit)
    if query(visit.request, "since") == box.stamp_for_reader:
        return HttpResponse(status=204)
    return visit.render("prices/box.html", box=box)
