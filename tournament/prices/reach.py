"""Telling an expert whether their forecast is in the live price. Never how many others wait."""

from collections.abc import Collection
from enum import Enum

import numpy as np
from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext, gettext_noop

from forecasting.publishing import BATCH, QUORUM
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.prices.models import Price
from tournament.prices.reveals import is_revealed


class Reach(Enum):
    REACHED = gettext_noop("Your forecast is in the price.")
    IN_A_MOMENT = gettext_noop("Your forecast reaches the price in a moment.")
    NEXT_BATCH = gettext_noop(
        "Your forecast reaches the price with the next batch, "
        "once %(batch)s experts have a new one."
    )
    FIRST_PRICE = gettext_noop(
        "Your forecast will be in the first price, once %(quorum)s experts have forecast."
    )
    AFTER_REVEAL = gettext_noop("Your forecast will be in the first price, after the blind part.")
    ON_APPROVAL = gettext_noop("Your forecast can reach the price once you are approved.")
    NEVER = gettext_noop("Your forecast does not move the price, since you cannot win.")

    @property
    def words(self) -> str:
        return gettext(self.value) % {"batch": BATCH, "quorum": QUORUM}


def reach_of(entry: Entry, events: Collection[Event]) -> dict[int, Reach]:
    """By the event's id, for the open events of a live market that the entry has forecast."""
    terms = entry.tournament.terms
    if not (terms.live_market and events):
        return {}
    own = Forecast.objects.filter(entry=entry, event=OuterRef("pk")).newest_first().values("values")
    priced = own.filter(pk__lte=OuterRef("price__priced_until"))
    these = Event.objects.open().filter(pk__in=[event.pk for event in events])
    rows = these.annotate(is_revealed=is_revealed()).values_list(
        "pk", "is_revealed", "price__forecasters", Subquery(own[:1]), Subquery(priced[:1])
    )
    left_out = _priced_without(entry, events)
    found = {}
    for pk, is_past_reveal, forecasters, latest, in_price in rows:
        if latest is None:
            continue
        if entry.is_waiting or entry.excluded_at:
            found[pk] = Reach.NEVER if entry.excluded_at else Reach.ON_APPROVAL
        elif not is_past_reveal:
            found[pk] = Reach.AFTER_REVEAL
        elif pk not in left_out and np.array_equal(latest, in_price):
            found[pk] = Reach.REACHED
        elif terms.open_forecasts:
            found[pk] = Reach.IN_A_MOMENT
        else:
            found[pk] = Reach.NEXT_BATCH if forecasters else Reach.FIRST_PRICE
    return found


def _priced_without(entry: Entry, events: Collection[Event]) -> set[int]:
    """Only someone who had to wait for approval can have been passed over by a price."""
    if entry.admitted_at is None:
        return set()
    prices = Price.objects.filter(event__in=events).values_list("event", "entries")
    return {pk for pk, entries in prices if entry.number not in entries}
