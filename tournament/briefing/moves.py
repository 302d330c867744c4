"""What moved, and the public reasons that were given at the time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Left
from django.utils.text import Truncator
from django.utils.translation import gettext

from forecasting.moves import what_moved
from forecasting.prices import levels_of
from forecasting.questions import MultipleChoice
from forecasting.units import Ints, microseconds, moment_of
from tournament.briefing.items import MOST_ITEMS, Item, Reason, Section, say, stopped
from tournament.comments.models import Comment
from tournament.events.models import Event
from tournament.outbox.plain import plain_line
from tournament.prices.models import Price, PricePoint
from tournament.prices.quotes import Quote
from tournament.tournaments.models import Tournament
from tournament.visibility import Role, public_reasons, visible_comments

LEAST_MOVE = 0.05
"""Of a probability, or of a quartile's place in the range."""
_MOST_REASONS, _REASON_CHARACTERS = 2, 220


class _Move(NamedTuple):
    size: float
    quote: Quote
    before: Ints
    began: datetime | None
    """When it started, if the period began with no price to compare."""


def moved(tournament: Tournament, quotes: Sequence[Quote], since: datetime) -> Section:
    """In a live market: the largest moves of the published prices."""
    moves = sorted(_moves(quotes, since), key=lambda move: -move.size)
    shown, role = moves[:MOST_ITEMS], Role(AnonymousUser(), tournament)
    stored = Price.objects.filter(event__in=[it.quote.event for it in shown])
    prices = {it.event_id: it for it in stored.only("event", "outline", "outline_times")}
    items = []
    for _, quote, before, began in shown:
        event = quote.event
        words = say("moved", move=_in_words(event, before, quote.price), began=began)
        reasons = _reasons(role, event, since, _steepest(prices[event.pk], began or since))
        items.append(Item(event, quote, words, reasons=reasons))
    note = "" if items else say("still", points=round(LEAST_MOVE * 100), has_prices=bool(quotes))
    return Section("moved", gettext("What moved"), note, items, len(moves))


def _in_words(event: Event, before: Ints, after: Ints) -> str:
    move = what_moved(event.question, before, after)
    assert move
    if event.unit and event.kind != "date":
        move = move._replace(after=f"{move.after} {event.unit}")
    return stopped(move.sentence())


def newly_priced(tournament: Tournament, quotes: Sequence[Quote]) -> Section:
    """A sealed contest has no price to move. Its news is the price that a close brings."""
    role = Role(AnonymousUser(), tournament)
    items = [
        Item(
            it.event,
            it,
            say("priced", event=it.event, quote=it),
            reasons=_reasons(role, it.event, None, it.event.closes_at),
            aside=say("price", event=it.event, quote=it),
        )
        for it in sorted(quotes, key=lambda it: it.event.closes_at, reverse=True)[:MOST_ITEMS]
    ]
    note = say("sealed", has_items=bool(items), tournament=tournament)
    return Section("moved", gettext("New prices"), note, items, len(quotes))


def _moves(quotes: Sequence[Quote], since: datetime) -> Iterator[_Move]:
    starts = defaultdict(list)
    for quote in quotes:
        starts[comparable_from(quote.event, since)].append(quote)
    for start, alike in starts.items():
        yield from _moves_from(start, alike, since)


def comparable_from(event: Event, since: datetime) -> datetime:
    """Adding options splits a price, which is nobody's change of mind."""
    question = event.question
    added = question.added if isinstance(question, MultipleChoice) else ()
    return max([since, *(each.at for each in added)])


def _moves_from(start: datetime, quotes: Sequence[Quote], since: datetime) -> Iterator[_Move]:
    by_event = {quote.event.pk: quote for quote in quotes}
    points = PricePoint.objects.filter(event=OuterRef("event"))
    then = points.filter(at__lte=microseconds(start)).order_by("-at").values("row")[:1]
    first = points.filter(place=0)
    starts = Price.objects.filter(event__in=by_event, was_live=True).values_list(
        "event", Coalesce(Subquery(then), first.values("row")), Subquery(first.values("at"))
    )
    for pk, before, first_at in starts.order_by("event"):
        quote = by_event[pk]
        question = quote.event.question
        old, new = levels_of(question, question.stack([before, quote.price]))
        size = float(np.abs(new - old).max().round(6))
        if size >= LEAST_MOVE and what_moved(question, before, quote.price):
            began = max(start, moment_of(first_at))
            yield _Move(size, quote, before, began if began > since else None)


def _steepest(price: Price, since: datetime) -> datetime:
    """When the price took its largest step of the period."""
    steps = np.abs(np.diff(price.levels, axis=0, prepend=price.levels[:1])).max(axis=1)
    steps[price.outline_times <= microseconds(since)] = -1
    return moment_of(int(price.outline_times[steps.argmax()]))


def _reasons(role: Role, event: Event, since: datetime | None, turn: datetime) -> list[Reason]:
    """The last before the turn come first. One that was rewritten counts from then."""
    is_public = Q(pk__in=public_reasons(role.tournament).filter(event=event))
    is_pinned = Q(pk__in=Comment.objects.pinned().filter(event=event))
    given = (
        visible_comments(role, event)
        .filter(is_public | is_pinned)
        .alias(at=Coalesce("edited_at", "written_at"))
        .filter(Q(at__gt=since) if since else Q(), at__lte=event.closes_at)
        .alias(is_later=Q(at__gt=turn))
        .order_by("is_later", "-at", "-pk")
    )
    columns = "pk", "kind", F("author__name"), Left("text", 4 * _REASON_CHARACTERS)
    return [
        Reason(
            gettext("The organisers") if kind == "clarification" else plain_line(author),
            Truncator(plain_line(text)).chars(_REASON_CHARACTERS),
            Comment(pk=pk, event=event).get_absolute_url(),
        )
        for pk, kind, author, text in given.values_list(*columns)[:_MOST_REASONS]
    ]
