"""The kinds of event: what a forecast of each looks like, and its strictly proper loss.

A forecast is a row of probabilities in millionths. An outcome is text: "yes", an option,
a decimal number or an ISO date.
"""

from bisect import bisect_left
from datetime import date
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import ClassVar, TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.units import CERTAIN, WORST, Floats, Ints

CDF_POINTS = 201
BELOW_RANGE = "below_lower_bound"
ABOVE_RANGE = "above_upper_bound"
_STEPS = CDF_POINTS - 1
_SUM_TOLERANCE = 0.0100001  # three times 33% passes, whatever floating point makes of it


class _Question(msgspec.Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    label: ClassVar[str]

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def width(self) -> int:
        """How many probabilities make one forecast."""
        raise NotImplementedError

    def forecasts(self, probabilities: ArrayLike) -> Ints:
        """Check rows of probabilities from 0 to 1, and round them to millionths."""
        rows = np.asarray(probabilities, dtype=np.float64)
        if rows.ndim != 2 or rows.shape[1] != self.width:
            raise InvalidInput(f"This forecast needs exactly {self.width} probabilities.")
        outside = rows[~((rows >= 0) & (rows <= 1))]
        if outside.size:
            raise InvalidInput(
                f"A probability lies between 0% and 100%, not {outside[0] * 100:g}%."
            )
        return self._rounded(rows)

    def _rounded(self, rows: Floats) -> Ints:
        return np.rint(rows * CERTAIN).astype(np.int64)


class Binary(_Question, tag="binary", frozen=True):
    """Loss (p - y)^2, the Brier score.

    >>> Binary().losses(Binary().forecasts([[0.2]]), "yes") / WORST
    array([0.64])
    """

    label = "Yes or no"

    @property
    def width(self) -> int:
        return 1

    def outcome_index(self, outcome: str) -> int:
        if outcome not in ("no", "yes"):
            raise InvalidInput(f"The outcome is yes or no, not “{outcome}”.", "outcome")
        return int(outcome == "yes")

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        return np.square(forecasts[:, 0] - CERTAIN * self.outcome_index(outcome))

    def uninformed_loss(self, outcome: str) -> int:
        return WORST // 4


class MultipleChoice(_Question, tag="multiple_choice", frozen=True):
    """Loss half the sum of (p_k - y_k)^2."""

    label = "Multiple choice"
    options: tuple[str, ...]

    def __post_init__(self) -> None:
        if not 2 <= len(self.options) <= limits.OPTIONS:
            raise InvalidInput(f"Give from 2 to {limits.OPTIONS} options.", "options")
        if len({option.casefold() for option in self.options} - {""}) < len(self.options):
            raise InvalidInput("The options must all differ, and none may be empty.", "options")

    @property
    def width(self) -> int:
        return len(self.options)

    def _rounded(self, rows: Floats) -> Ints:
        totals = rows.sum(axis=1, keepdims=True)
        wrong = totals[abs(totals - 1) > _SUM_TOLERANCE]
        if wrong.size:
            raise InvalidInput(f"The probabilities add up to {wrong[0] * 100:g}%, not 100%.")
        exact = rows / totals * CERTAIN
        floors = np.floor(exact).astype(np.int64)
        by_remainder = np.argsort(np.argsort(floors - exact, axis=1, kind="stable"), axis=1)
        rounded: Ints = floors + (by_remainder < CERTAIN - floors.sum(axis=1, keepdims=True))
        return rounded

    def outcome_index(self, outcome: str) -> int:
        if outcome not in self.options:
            raise InvalidInput(
                f"“{outcome}” is not one of the options ({', '.join(self.options)}).", "outcome"
            )
        return self.options.index(outcome)

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        happened = np.arange(self.width) == self.outcome_index(outcome)
        losses: Ints = np.square(forecasts - CERTAIN * happened).sum(axis=1) // 2
        return losses

    def uninformed_loss(self, outcome: str) -> int:
        return WORST * (self.width - 1) // (2 * self.width)


class _Continuous(_Question, frozen=True):
    """A CDF on 201 points x_k from `low` to `high`; loss the mean of (F_k - [y <= x_k])^2."""

    low: str
    high: str
    log: bool = False

    def __post_init__(self) -> None:
        if self.number(self.low, "low") >= self.number(self.high, "high"):
            raise InvalidInput("The range must end above its start.", "high")
        if self.log and self.number(self.low) <= 0:
            raise InvalidInput("A logarithmic range must start above 0.", "low")

    def number(self, text: str, field: str = "outcome") -> Fraction:
        raise NotImplementedError

    @property
    def width(self) -> int:
        return CDF_POINTS

    def _rounded(self, rows: Floats) -> Ints:
        rounded = super()._rounded(rows)
        if (np.diff(rounded, axis=1) < 0).any():
            raise InvalidInput("A cumulative distribution must never fall.")
        return rounded

    def outcome_index(self, outcome: str) -> int:
        """The first k with y <= x_k, or 201 above the range. Fractions keep it exact."""
        if outcome in (BELOW_RANGE, ABOVE_RANGE):
            return 0 if outcome == BELOW_RANGE else CDF_POINTS
        low, high, value = self.number(self.low), self.number(self.high), self.number(outcome)

        def reached(k: int) -> bool:
            if self.log:
                return value <= 0 or (value / low) ** _STEPS <= (high / low) ** k
            return (value - low) * _STEPS <= (high - low) * k

        return bisect_left(range(CDF_POINTS), True, key=reached)

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        reached = np.arange(CDF_POINTS) >= self.outcome_index(outcome)
        losses: Ints = np.square(forecasts - CERTAIN * reached).sum(axis=1) // CDF_POINTS
        return losses

    def uninformed_loss(self, outcome: str) -> int:
        straight_line = np.arange(CDF_POINTS) * (CERTAIN // _STEPS)
        return int(self.losses(straight_line[None], outcome)[0])

    def position(self, text: str) -> float:
        """Where a value lies, with the range from 0 to 1."""
        low, high, value = (float(self.number(each)) for each in (self.low, self.high, text))
        if not self.log:
            return (value - low) / (high - low)
        if value <= 0:
            raise InvalidInput("On a logarithmic range every value must be above 0.")
        return float(np.log(value / low) / np.log(high / low))

    def _number_at(self, position: float) -> float:
        low, high = float(self.number(self.low)), float(self.number(self.high))
        return float(low * (high / low) ** position) if self.log else low + (high - low) * position


class Numeric(_Continuous, tag="numeric", frozen=True):
    label = "Number"

    def number(self, text: str, field: str = "outcome") -> Fraction:
        try:
            value = Decimal(text)
        except InvalidOperation:
            value = Decimal("NaN")
        # The bounds keep the exact powers in `outcome_index` small.
        if not value.is_finite() or len(text) > 40 or abs(value.adjusted()) > 30:
            raise InvalidInput(f"“{text}” is not a number between 1e-30 and 1e30 in size.", field)
        return Fraction(value)

    def value_at(self, position: float) -> str:
        """The value at a position, to about a thousandth of the range there."""
        value = self._number_at(position)
        step = self._number_at(position + 0.001) - value
        decimals = max(0, -int(np.floor(np.log10(step)))) if step > 0 else 15
        return np.format_float_positional(round(value, decimals) + 0.0, trim="-")


class Date(_Continuous, tag="date", frozen=True):
    label = "Date"

    def __post_init__(self) -> None:
        if self.log:
            raise InvalidInput("A range of dates cannot be logarithmic.", "log")
        super().__post_init__()

    def number(self, text: str, field: str = "outcome") -> Fraction:
        try:
            return Fraction(date.fromisoformat(text).toordinal())
        except ValueError:
            raise InvalidInput(f"“{text}” is not a date such as 2027-03-14.", field) from None

    def value_at(self, position: float) -> str:
        return date.fromordinal(round(self._number_at(position))).isoformat()


Continuous: TypeAlias = Numeric | Date
Question: TypeAlias = Binary | MultipleChoice | Numeric | Date
KINDS: dict[str, type[Question]] = {
    "binary": Binary,
    "multiple_choice": MultipleChoice,
    "numeric": Numeric,
    "date": Date,
}


def question_of(
    kind: str, options: tuple[str, ...] = (), low: str = "", high: str = "", log: bool = False
) -> Question:
    match kind:
        case "binary":
            return Binary()
        case "multiple_choice":
            return MultipleChoice(options)
        case "numeric":
            return Numeric(low, high, log)
        case "date":
            return Date(low, high, log)
    raise InvalidInput(f"The type is one of {', '.join(KINDS)}, not “{kind}”.", "kind")
