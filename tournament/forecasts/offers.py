"""From forecasts as people send them to the rows that are stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.curves import LEVELS
from forecasting.errors import InvalidInput
from forecasting.questions import Continuous, MultipleChoice, Question
from forecasting.units import Ints


@dataclass(frozen=True)
class Offer:
    """A forecast as someone sent it, not yet checked."""

    event: int
    """The event's number."""
    probabilities: Sequence[float] | dict[str, float] = ()
    """In the order of the options, or by option."""
    quantiles: Sequence[str] = ()
    levels: Sequence[float] = LEVELS
    """The chance that the outcome is at most each of the quantiles."""
    row: Sequence[int] = ()
    """Or the forecast as it is stored."""


class Checked(NamedTuple):
    values: Ints
    typed: str


def check_offers(offers: Sequence[tuple[Question, Offer]]) -> list[Checked | InvalidInput]:
    """A page is mostly one question, yes or no, and NumPy checks fifty as fast as one."""
    places = defaultdict(list)
    for place, (question, offer) in enumerate(offers):
        places[question, bool(offer.quantiles), bool(len(offer.row))].append(place)
    found: dict[int, Checked | InvalidInput] = {}
    for (question, *_), alike in places.items():
        found.update(
            zip(alike, _check_alike(question, [offers[at][1] for at in alike]), strict=True)
        )
    return [found[place] for place in range(len(offers))]


def _check_alike(question: Question, offers: list[Offer]) -> Iterator[Checked | InvalidInput]:
    try:
        if offers[0].quantiles:
            yield from [_from_quantiles(question, offer) for offer in offers]
        elif len(offers[0].row):
            rows = question.stack([offer.row for offer in offers])
            question.check(rows)
            yield from (Checked(np.array(row), "") for row in question.listed(rows))
        else:
            yield from _from_probabilities(question, offers)
    except InvalidInput as refusal:
        if len(offers) == 1:
            yield refusal
        else:
            yield from (next(_check_alike(question, [offer])) for offer in offers)


def _from_quantiles(question: Question, offer: Offer) -> Checked:
    if not isinstance(question, Continuous):
        raise InvalidInput("Only an event about a number or a date takes quantiles.")
    values = question.from_quantiles(offer.quantiles, offer.levels)
    is_usual = tuple(offer.levels) == LEVELS
    return Checked(values, "|".join(map(question.spelled, offer.quantiles)) if is_usual else "")


def _from_probabilities(question: Question, offers: list[Offer]) -> list[Checked]:
    given = [_in_order(question, offer.probabilities) for offer in offers]
    rows = question.forecasts(given)
    return [Checked(row, _unscaled(question, each)) for row, each in zip(rows, given, strict=True)]


def _in_order(question: Question, given: Sequence[float] | dict[str, float]) -> Sequence[float]:
    if not isinstance(given, dict):
        return given
    options = getattr(question, "options", ())
    if not options or given.keys() != set(options):
        raise InvalidInput(f"Give one probability for each option: {', '.join(options) or 'none'}.")
    return [given[option] for option in options]


def _unscaled(question: Question, probabilities: Sequence[float]) -> str:
    if isinstance(question, MultipleChoice) and abs(sum(probabilities) - 1) > 1e-9:
        return "|".join(map(percentage, probabilities))
    return ""


def percentage(probability: float) -> str:
    """With every digit that is stored."""
    return f"{round(probability * 100, 4):g}"
