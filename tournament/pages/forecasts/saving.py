"""Saving what was typed into the Forecast page."""

from collections.abc import Mapping
from datetime import datetime

import numpy as np
from django.db import transaction

from forecasting import limits
from forecasting.errors import InvalidInput, NotOpen
from forecasting.questions import Question
from tournament.comments.reasons import save_with_reasons, saved_reasons
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.forecasts.offers import Checked, Offer, check_offers
from tournament.forecasts.reading import Saved, has_saved_since, saved_forecasts
from tournament.forecasts.submitting import Sitting
from tournament.pages.forecast_text import stated
from tournament.pages.forecasts.forms import Typed, cards_in, changes_in, fingerprint, offer_of


def _saved_since(entry: Entry, posted: Mapping[str, str]) -> dict[int, list[Forecast]]:
    """By event number and newest first: what has been saved since the page was loaded.

    The page's field `seen` is the id of the newest forecast that it showed.
    """
    seen, found = posted.get("seen", "")[:18], dict[int, list[Forecast]]()
    if seen.isdecimal() and has_saved_since(entry, int(seen)):
        later = entry.forecasts.filter(pk__gt=int(seen), event__number__in=cards_in(posted))
        for each in later.newest_first()[: limits.FORECASTS_PER_REQUEST].prefetch_related("event"):
            found.setdefault(each.event.number, []).append(each)
    return found


class Saving:
    """Saves what it can of a page. The rest stays in `changes`, each with its problem."""

    def __init__(self, entry: Entry, posted: Mapping[str, str]) -> None:
        self.entry, self.changes = entry, changes_in(posted)
        self._later = _saved_since(entry, posted)

    def save(self, arrived: datetime) -> None:
        with transaction.atomic():
            sitting = Sitting(self.entry.tournament, self.entry, self.changes, arrived)
            offers, reasons, stored = [], {}, self._saved_reasons(sitting)
            for number, typed in self.changes.items():
                if number in sitting.refusals:
                    continue
                try:
                    if typed.reason is not None:
                        _check_reason(typed, stored.get(number, ""), sitting.has_forecast(number))
                        reasons[number] = typed.reason
                    if typed.values is not None:
                        question = sitting.events[number].question
                        offer = offer_of(number, question, typed.values)
                        if not self._is_repeat(question, offer):
                            offers.append(offer)
                except InvalidInput as refusal:
                    sitting.refusals[number] = refusal
            save_with_reasons(sitting, offers, reasons)
        for number, why in sitting.refusals.items():
            if not (isinstance(why, NotOpen) and self._was_saved(sitting.events[number], stored)):
                self.changes[number].problem = str(why)

    def _was_saved(self, event: Event, reasons: Mapping[int, str]) -> bool:
        """A form that beat the close may come again after it, if its answer was lost."""
        typed, saved = self.changes[event.number], saved_forecasts(self.entry, [event.pk])
        if typed.reason not in (None, reasons.get(event.number, "")) or not saved:
            return False
        try:
            offer = typed.values and offer_of(event.number, event.question, typed.values)
        except InvalidInput:
            return False
        return not isinstance(offer, Offer) or _is_same(event.question, offer, saved[event.pk])

    def _saved_reasons(self, sitting: Sitting) -> dict[int, str]:
        numbers = {
            event.pk: number
            for number, event in sitting.events.items()
            if self.changes[number].reason is not None
        }
        found = saved_reasons(self.entry, list(numbers))
        return {numbers[event]: text for event, text in found.items()}

    def _is_repeat(self, question: Question, offer: Offer) -> bool:
        """A reload or a double click sends a form again. That must not undo a newer forecast."""
        if not (later := self._later.get(offer.event)):
            return False
        same = [_is_same(question, offer, each) for each in later]
        if any(same) and not same[0]:
            newest = stated(later[0], later[0].event)
            raise InvalidInput(f"You have saved {newest} since. Save again to replace that.")
        return same[0]

    @property
    def refused(self) -> dict[int, Typed]:
        return {number: typed for number, typed in self.changes.items() if typed.problem}

    @property
    def message(self) -> str:
        saved = [typed for typed in self.changes.values() if not typed.problem]
        counts = {
            "forecast": sum(typed.values is not None for typed in saved),
            "reason": sum(typed.reason is not None for typed in saved),
        }
        parts = [f"{many} {what}{'s' * (many > 1)}" for what, many in counts.items() if many]
        said = f"Saved {' and '.join(parts)}." if parts else ""
        if not self.changes:
            said = "Nothing had changed."
        if self._later.keys() - self.changes.keys():
            said += " That page was out of date. Your newer forecasts stand, and are shown here."
        return said.strip()


def _is_same(question: Question, offer: Offer, stored: Forecast | Saved) -> bool:
    [checked] = check_offers([(question, offer)])
    return (
        isinstance(checked, Checked)
        and np.array_equal(checked.values, stored.values)
        and checked.typed == stored.typed
    )


def _check_reason(typed: Typed, saved: str, has_forecast: bool) -> None:
    if typed.reason and typed.values is None and not has_forecast:
        raise InvalidInput("A reason needs a forecast beside it.")
    if typed.reason_was not in (None, fingerprint(saved)) and fingerprint(
        typed.reason or ""
    ) != fingerprint(saved):
        raise InvalidInput("You have saved another reason since. Save again to replace that.")
