"""What was typed into the Forecast page, and saving it.

Event N has the fields eN-0, eN-1, ... and eN-why. The page also carries what it showed, in eN-was
and eN-why-was, so that an untouched field sends nothing and an old tab cannot undo a newer one.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

import numpy as np
from django.db import transaction

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.numbers import probability_number, typed_numbers
from forecasting.questions import Continuous, Date, Question
from tournament.comments.reasons import save_with_reasons, saved_reasons
from tournament.entries.models import Entry
from tournament.forecasts.models import Forecast
from tournament.forecasts.offers import Checked, Offer, check_offers
from tournament.forecasts.reading import has_saved_since
from tournament.forecasts.submitting import Sitting
from tournament.pages.forecast_text import stated

_FIRST_FIELD = re.compile(r"e([0-9]{1,9})-(?:0|why)")


@dataclass
class Typed:
    """The changes to one event's card. None is untouched."""

    values: list[str] | None = None
    reason: str | None = None
    reason_was: str | None = None
    problem: str = ""


def fingerprint(reason: str) -> str:
    return str(zlib.crc32(_tidy(reason).encode())) if reason else ""


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def values_typed(posted: Mapping[str, str], number: int) -> list[str]:
    names = takewhile(
        posted.__contains__, (f"e{number}-{place}" for place in range(limits.OPTIONS))
    )
    return [posted[name].strip() for name in names]


def changes_in(posted: Mapping[str, str]) -> dict[int, Typed]:
    """By event number."""
    changes = {}
    for number in {int(match[1]) for match in map(_FIRST_FIELD.fullmatch, posted) if match}:
        values, was = values_typed(posted, number), posted.get(f"e{number}-was")
        reason, reason_was = posted.get(f"e{number}-why"), posted.get(f"e{number}-why-was")
        typed = Typed(reason_was=reason_was)
        if values and joined(values) != was:
            typed.values = values
        if reason is not None and fingerprint(_tidy(reason)) != reason_was:
            typed.reason = _tidy(reason)
        if typed.values is not None or typed.reason is not None:
            changes[number] = typed
    if len(changes) > limits.FORECASTS_PER_REQUEST:
        raise InvalidInput(f"Send at most {limits.FORECASTS_PER_REQUEST:,} forecasts at a time.")
    return changes


def joined(values: Sequence[str]) -> str:
    return "|".join(values) if any(values) else ""


def offer_of(number: int, question: Question, values: list[str]) -> Offer:
    if not any(values):
        raise InvalidInput("A forecast can be changed, but not withdrawn.")
    if not isinstance(question, Continuous):
        return Offer(number, [probability_number(text or "0") / 100 for text in values])
    if not isinstance(question, Date):
        values = typed_numbers(values, (float(question.low), float(question.high)))
    return Offer(number, quantiles=values)


@dataclass
class Saving:
    """Saves what it can of a page. The rest stays in `changes`, each with its problem."""

    entry: Entry
    changes: dict[int, Typed]
    seen: int | None
    """The id of the newest forecast that the page showed."""
    later: dict[int, list[Forecast]] = field(default_factory=dict)
    """By event number: what has been saved since the page was loaded, newest first."""

    def save(self, arrived: datetime) -> None:
        if self.seen is not None and has_saved_since(self.entry, self.seen):
            later = self.entry.forecasts.filter(pk__gt=self.seen).newest_first()
            for forecast in later[: limits.FORECASTS_PER_REQUEST].prefetch_related("event"):
                self.later.setdefault(forecast.event.number, []).append(forecast)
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
            self.changes[number].problem = str(why)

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
        if not (later := self.later.get(offer.event)):
            return False
        [checked] = check_offers([(question, offer)])
        same = [
            isinstance(checked, Checked)
            and np.array_equal(checked.values, each.values)
            and checked.typed == each.typed
            for each in later
        ]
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
        said = (
            f"Saved {' and '.join(parts)}."
            if parts
            else ""
            if self.changes
            else "Nothing had changed."
        )
        if self.later.keys() - self.changes.keys():
            said += " That page was out of date. Your newer forecasts stand, and are shown here."
        return said.strip()


def _check_reason(typed: Typed, saved: str, has_forecast: bool) -> None:
    if typed.reason and typed.values is None and not has_forecast:
        raise InvalidInput("A reason needs a forecast beside it.")
    if typed.reason_was not in (None, fingerprint(saved)) and typed.reason != _tidy(saved):
        raise InvalidInput("You have saved another reason since. Save again to replace that.")
