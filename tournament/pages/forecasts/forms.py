"""What was typed into the Forecast page.

Event N has the fields eN-0, eN-1, ... and eN-why. The page also carries what it showed, in eN-was
and eN-why-was, so that an untouched field sends nothing and an old tab cannot undo a newer one.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.numbers import probability_number, typed_numbers
from forecasting.questions import Continuous, Date, Question
from tournament.forecasts.offers import Offer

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


def cards_in(posted: Mapping[str, str]) -> set[int]:
    """The numbers of the events that the form holds."""
    numbers = {int(match[1]) for match in map(_FIRST_FIELD.fullmatch, posted) if match}
    if len(numbers) > limits.FORECASTS_PER_REQUEST:
        raise InvalidInput(f"Send at most {limits.FORECASTS_PER_REQUEST:,} forecasts at a time.")
    return numbers


def changes_in(posted: Mapping[str, str]) -> dict[int, Typed]:
    """By event number."""
    changes = {}
    for number in cards_in(posted):
        values, was = values_typed(posted, number), posted.get(f"e{number}-was")
        reason, reason_was = posted.get(f"e{number}-why"), posted.get(f"e{number}-why-was")
        typed = Typed(reason_was=reason_was)
        if values and joined(values) != was:
            typed.values = values
        if reason is not None and fingerprint(_tidy(reason)) != reason_was:
            typed.reason = _tidy(reason)
        if typed.values is not None or typed.reason is not None:
            changes[number] = typed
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
