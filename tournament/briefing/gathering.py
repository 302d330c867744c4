"""A briefing. It is the same for all who may see the tournament, so it can be passed on."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from tournament.briefing.disputes import disputed
from tournament.briefing.items import MOST_ITEMS, Item, Section, say
from tournament.briefing.moves import moved, newly_priced
from tournament.briefing.results import settled, settled_since
from tournament.events.models import LONG_TEXTS, Event
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_quotes

WEEK = timedelta(weeks=1)


@dataclass(frozen=True)
class Briefing:
    tournament: Tournament
    since: datetime
    until: datetime
    moved: Section
    disputed: Section
    closing: Section
    settled: Section
    closing_soon: int
    """In the coming week."""

    @property
    def sections(self) -> tuple[Section, ...]:
        return self.moved, self.disputed, self.closing, self.settled

    @property
    def has_news(self) -> bool:
        return bool(self.moved.total or self.settled.total or self.closing_soon)

    @property
    def is_empty(self) -> bool:
        return not any(section.items for section in self.sections)

    @property
    def summary(self) -> str:
        return say("summary", briefing=self, terms=self.tournament.terms)

    def get_absolute_url(self) -> str:
        return reverse("briefing", args=[self.tournament.slug])


def briefing_of(tournament: Tournament, period: timedelta = WEEK) -> Briefing:
    """It reads the events that are open, or that closed or settled in the period, and no others."""
    now = timezone.now()
    since, is_live = now - period, tournament.terms.live_market
    unsettled = tournament.events.with_status("open", "closed", at=now).defer(*LONG_TEXTS)
    unsettled = unsettled.order_by("closes_at", "position", "number")
    still_open = unsettled.filter(closes_at__gt=now)
    # A sealed event has nothing to rank it by, so only the few that are listed are read.
    coming = list(still_open if is_live else still_open[:MOST_ITEMS])
    closed = list(unsettled.filter(closes_at__gt=since, closes_at__lte=now))
    results = list(settled_since(tournament, since).defer(*LONG_TEXTS))
    visible = visible_quotes(tournament, [*coming, *closed, *results])
    # Without a price there is only a median, which in bandit mode is one person's forecast.
    quotes = {pk: quote for pk, quote in visible.items() if quote.has_price}
    current = [quotes[it.pk] for it in (*coming, *closed) if it.pk in quotes]
    return Briefing(
        tournament,
        since,
        now,
        moved(tournament, current, since) if is_live else newly_priced(tournament, current),
        disputed(tournament, current, since),
        _closing(coming[:MOST_ITEMS], quotes, still_open.count()),
        settled(results, quotes),
        still_open.filter(closes_at__lte=now + WEEK).count(),
    )


def _closing(events: list[Event], quotes: dict[int, Quote], total: int) -> Section:
    items = []
    for event in events:
        quote = quotes.get(event.pk)
        words, aside = (say(name, event=event, quote=quote) for name in ("closing", "price"))
        items.append(Item(event, quote, words, aside=aside))
    note = "" if items else gettext("Nothing is open.")
    return Section("closing", gettext("What closes next"), note, items, total)
