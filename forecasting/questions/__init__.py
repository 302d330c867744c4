"""The kinds of event: what a forecast of each looks like, and its strictly proper loss.

A forecast is a row of integers, which only its question reads. An outcome is text: "yes", an
option, a decimal number or an ISO date.
"""

from typing import TypeAlias

from msgspec.structs import replace

from forecasting.errors import InvalidInput
from forecasting.questions.choices import Binary, MultipleChoice
from forecasting.questions.ranges import (
    ABOVE_RANGE,
    BELOW_RANGE,
    CDF_POINTS,
    Date,
    Discrete,
    Numeric,
)

__all__ = [
    "ABOVE_RANGE",
    "BELOW_RANGE",
    "CDF_POINTS",
    "KINDS",
    "Binary",
    "Continuous",
    "Date",
    "Discrete",
    "MultipleChoice",
    "Numeric",
    "Question",
    "off_grid",
    "on_grid",
    "question_of",
]

Continuous: TypeAlias = Numeric | Date | Discrete
Question: TypeAlias = Binary | MultipleChoice | Continuous
KINDS: dict[str, type[Question]] = {
    "binary": Binary,
    "multiple_choice": MultipleChoice,
    "numeric": Numeric,
    "discrete": Discrete,
    "date": Date,
}


def question_of(
    kind: str, options: tuple[str, ...] = (), low: str = "", high: str = "", log: bool = False
) -> Question:
    """The ends of a range get their one spelling.

    >>> question_of("numeric", low="0.0", high="1e3").high
    '1000'
    """
    match kind:
        case "binary":
            return Binary()
        case "multiple_choice":
            return MultipleChoice(options)
        case "numeric":
            return Numeric(Numeric.spelled(low, "low"), Numeric.spelled(high, "high"), log)
        case "date":
            return Date(Date.spelled(low, "low"), Date.spelled(high, "high"), log)
        case "discrete" if log:
            raise InvalidInput("A range of whole numbers cannot be logarithmic.", "log")
        case "discrete":
            return Discrete(Discrete.spelled(low, "low"), Discrete.spelled(high, "high"))
    raise InvalidInput(f"The type is one of {', '.join(KINDS)}, not “{kind}”.", "kind")


def on_grid(question: Question) -> Question:
    """The question as version 1 scored it: a number or a date, at 201 points."""
    return replace(question, grid=True) if isinstance(question, Numeric | Date) else question


def off_grid(question: Question) -> Question:
    return replace(question, grid=False) if isinstance(question, Numeric | Date) else question
