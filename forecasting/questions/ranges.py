"""Questions whose outcome is a number or a date, scored over a range."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from decimal import Context, Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from forecasting import curves
from forecasting.curves import FAR, LEVELS, SPAN
from forecasting.errors import InvalidInput
from forecasting.language import gettext, gettext_noop, numerals
from forecasting.questions.base import BaseQuestion
from forecasting.questions.spelling import not_a_date, spelled_date, spelled_number
from forecasting.units import CERTAIN, Floats, Ints

CDF_POINTS = 201
MOST_WHOLE_NUMBERS = 1001
BELOW_RANGE = "below_lower_bound"
ABOVE_RANGE = "above_upper_bound"

_DIGITS = Context(prec=60)


@lru_cache(4096)
def _logarithm(ratio: Fraction) -> Fraction:
    """Correctly rounded, which `math.log` does not promise."""
    return Fraction(_DIGITS.ln(_DIGITS.divide(ratio.numerator, ratio.denominator)))


@lru_cache(4096)
def _number(text: str) -> Fraction | None:
    try:
        value = Decimal(text)
    except InvalidOperation:
        return None
    is_modest = value.is_finite() and abs(value.adjusted()) <= 30
    return Fraction(value) if is_modest else None


class _Range(BaseQuestion, frozen=True):
    """A forecast is a curve (see `curves`), and its loss the integral of (F(x) - [y <= x])^2.

    On a `grid`, it is the probabilities F_k at `width` evenly spaced points x_k, and its loss the
    mean of (F_k - [y <= x_k])^2. That suits whole numbers, and is how version 1 scored all.
    """

    low: str
    high: str

    def __post_init__(self) -> None:
        if self.number(self.low, "low") >= self.number(self.high, "high"):
            raise InvalidInput("The range must end above its start.", "high")

    def number(self, text: str, field: str = "outcome") -> Fraction:
        # The bounds keep the exact powers in `outcome_index` small.
        if len(text) > 40 or (value := _number(text)) is None:
            message = gettext("“%(text)s” is not a number between 1e-30 and 1e30 in size.")
            raise InvalidInput(message % {"text": text}, field)
        return value

    @classmethod
    def spelled(cls, text: str, field: str = "outcome") -> str:
        return spelled_number(text, field)

    def outcome(self, text: str) -> str:
        """Checks an outcome, and gives its one spelling."""
        if text not in (BELOW_RANGE, ABOVE_RANGE):
            text = self.spelled(text)
            self.number(text)
        return text

    def holds(self, text: str) -> bool:
        return self.number(self.low) <= self.number(text) <= self.number(self.high)

    @property
    def is_on_grid(self) -> bool:
        return True

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        """The values at the positions 0 and SPAN."""
        return self.number(self.low), self.number(self.high)

    @property
    def zero_point(self) -> Fraction | None:
        """A logarithmic scale is even in log(value - zero point). Others have none."""
        return None

    @property
    def width(self) -> int:
        return CDF_POINTS

    def position(self, text: str) -> int:
        """Where a value lies, with the range from 0 to SPAN."""
        value, (low, high), zero = self.number(text), self.ends, self.zero_point
        if zero is None:
            part, whole = value - low, high - low
        elif value <= zero:
            return -FAR
        else:
            part, whole = (_logarithm((each - zero) / (low - zero)) for each in (value, high))
        position = SPAN * part.numerator * whole.denominator // (part.denominator * whole.numerator)
        return max(-FAR, min(FAR, position))

    def number_at(self, share: float) -> float:
        (low, high), zero = self.ends, self.zero_point
        if zero is None:
            return float(low) + float(high - low) * share
        growth = min(200, float(_logarithm((high - zero) / (low - zero))) * share)
        return float(low) + float(low - zero) * math.expm1(growth)

    def from_quantiles(self, values: Sequence[str], levels: Sequence[float] = LEVELS) -> Ints:
        """The forecast that the outcome is at most `values[i]` with the chance `levels[i]`."""
        if len(values) != len(levels) or not all(values):
            message = gettext("Give all %(count)d values, from low to high.")
            raise InvalidInput(message % {"count": len(levels)})
        values, zero = [self.spelled(value) for value in values], self.zero_point
        if zero is not None and any(self.number(value) <= zero for value in values):
            raise InvalidInput(
                gettext("On this logarithmic range every value must be 0 or more.")
                if zero
                else gettext("On this logarithmic range every value must be above 0.")
            )
        pairs = sorted(zip(levels, map(self.position, values), strict=True))
        row: Ints = self.through([[at for _, at in pairs]], [level for level, _ in pairs])[0]
        return row

    def through(self, positions: ArrayLike, levels: Sequence[float]) -> Ints:
        """Forecasts whose quantiles lie at these rows of positions."""
        rows = curves.through(positions, levels)
        return curves.at_points(rows, self.width) if self.is_on_grid else rows

    def curves_of(self, forecasts: Ints) -> Ints:
        return curves.from_points(forecasts) if self.is_on_grid else forecasts

    def quantiles(self, forecasts: Ints, levels: Sequence[float]) -> Ints:
        """The positions at which each forecast reaches the levels."""
        return curves.quantiles(self.curves_of(forecasts), levels)

    def _rounded(self, rows: Floats) -> Ints:
        rounded = super()._rounded(rows)
        if (np.diff(rounded, axis=1) < 0).any():
            raise InvalidInput("A cumulative distribution must never fall.")
        return rounded if self.is_on_grid else curves.from_points(rounded)

    def probabilities(self, forecasts: Ints) -> Floats:
        cdfs = forecasts if self.is_on_grid else curves.at_points(forecasts, self.width)
        return super().probabilities(cdfs)

    def stack(self, forecasts: Sequence[Sequence[int] | Ints]) -> Ints:
        return super().stack(forecasts) if self.is_on_grid else curves.stack(forecasts)

    def listed(self, forecasts: Ints) -> list[list[int]]:
        return super().listed(forecasts) if self.is_on_grid else curves.unpadded(forecasts)

    def check(self, forecasts: Ints) -> None:
        curves.check(self.curves_of(forecasts))

    def stated_quantiles(self, forecast: Ints) -> dict[float, str]:
        """By level, for a curve that was made from quantiles."""
        row = self.listed(forecast[None])[0]
        if self.is_on_grid or row[0::2] == curves.even_positions(self.width).tolist():
            return {}
        corners = zip(row[0::2], row[1::2], strict=True)
        return {p / CERTAIN: self.value_at(x / SPAN) for x, p in corners if 0 < p < CERTAIN}

    def value_at(self, share: float) -> str:
        """The value at this share of the range."""
        raise NotImplementedError

    def exact(self, forecast: Ints) -> str:
        """A forecast in one cell, with nothing lost: `p|p|...`, or a curve's `x:p|x:p|...`."""
        row = self.listed(forecast[None])[0]
        if self.is_on_grid:
            return "|".join(f"{chance / CERTAIN:g}" for chance in row)
        corners = zip(row[0::2], row[1::2], strict=True)
        return "|".join(f"{position}:{chance / CERTAIN:g}" for position, chance in corners)

    def from_exact(self, text: str) -> Ints:
        try:
            cells = np.array([cell.split(":") for cell in text.split("|")], dtype=np.float64)
        except ValueError:
            raise InvalidInput(f"This event needs {self.width} numbers joined by |.") from None
        if cells.shape[1] != 2 or self.is_on_grid:
            return np.ravel(self.forecasts(cells.reshape(1, -1)))
        whole = np.nan_to_num(cells * [1, CERTAIN], nan=np.inf).clip(-2 * FAR, 2 * FAR)
        rows = self.stack([np.rint(whole).astype(np.int64).ravel()])
        self.check(rows)
        return np.ravel(rows)

    def outcome_index(self, outcome: str) -> int:
        """The first k with y <= x_k, or `width` above the range. Fractions keep it exact."""
        if outcome in (BELOW_RANGE, ABOVE_RANGE):
            return 0 if outcome == BELOW_RANGE else self.width
        (low, high), zero, steps = self.ends, self.zero_point, self.width - 1
        value = self.number(outcome)

        def reached(k: int) -> bool:
            if zero is None:
                return (value - low) * steps <= (high - low) * k
            ratio, whole = (value - zero) / (low - zero), (high - zero) / (low - zero)
            return ratio <= 0 or ratio**steps <= whole**k

        return bisect_left(range(self.width), True, key=reached)

    def outcome_position(self, outcome: str) -> int:
        """All outcomes below the range lie at its start, and all above it at its end."""
        if outcome in (BELOW_RANGE, ABOVE_RANGE):
            return 0 if outcome == BELOW_RANGE else SPAN
        return min(max(self.position(outcome), 0), SPAN)

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        if not self.is_on_grid:
            return curves.losses(forecasts, self.outcome_position(outcome))
        reached = np.arange(self.width) >= self.outcome_index(outcome)
        losses: Ints = np.square(forecasts - CERTAIN * reached).sum(axis=1) // self.width
        return losses

    @property
    def uninformed(self) -> Ints:
        """The straight line."""
        if self.is_on_grid:
            return np.arange(self.width) * CERTAIN // (self.width - 1)
        return np.array([0, 0, SPAN, CERTAIN])

    def uninformed_loss(self, outcome: str) -> int:
        return int(self.losses(self.uninformed[None], outcome)[0])


class _Continuum(_Range, frozen=True):
    log: bool = False
    grid: bool = False

    @property
    def is_on_grid(self) -> bool:
        return self.grid


class Numeric(_Continuum, tag="numeric", frozen=True):
    # Translators: a kind of event, whose outcome is a quantity.
    label = gettext_noop("Number")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.log and self.number(self.low) < 0:
            raise InvalidInput("A logarithmic range must start at 0 or above.", "low")

    @property
    def zero_point(self) -> Fraction | None:
        """From 0 the scale is log(1 + value), or finer if the range ends below 100."""
        if not self.log:
            return None
        low, high = self.ends
        return Fraction(0) if low else -min(Fraction(1), high / 100)

    def value_at(self, share: float) -> str:
        """The value at this share of the range: all of one that was typed, else a few digits."""
        value = self.number_at(share)
        unit = self.number_at(share + 1 / SPAN) - value or math.ulp(value)
        # A typed value lies within a position of a number far rounder than that.
        typed = round(value, -math.ceil(math.log10(1000 * unit)))
        if abs(typed - value) > 2 * unit:
            step = min(abs(value) / 100, unit * SPAN / 1000)
            typed = round(value, -math.floor(math.log10(step)))
        return np.format_float_positional(typed + 0.0, trim="-")


class Date(_Continuum, tag="date", frozen=True):
    label = gettext_noop("Date")

    def __post_init__(self) -> None:
        if self.log:
            raise InvalidInput("A range of dates cannot be logarithmic.", "log")
        super().__post_init__()

    def number(self, text: str, field: str = "outcome") -> Fraction:
        try:
            return Fraction(date.fromisoformat(text).toordinal())
        except ValueError:
            raise not_a_date(text, field) from None

    @classmethod
    def spelled(cls, text: str, field: str = "outcome") -> str:
        return spelled_date(text, field)

    def value_at(self, share: float) -> str:
        day = min(max(round(self.number_at(share)), 1), date.max.toordinal())
        return date.fromordinal(day).isoformat()


class Discrete(_Range, tag="discrete", frozen=True):
    """Whole numbers. The grid's points lie halfway between them, and just outside the range."""

    label = gettext_noop("Whole number")
    log: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.spelled(self.low, "low")
        self.spelled(self.high, "high")
        if self.width - 1 > MOST_WHOLE_NUMBERS:
            raise InvalidInput(
                f"The range holds at most {MOST_WHOLE_NUMBERS:,} whole numbers. "
                "For a wider one, choose the type Number.",
                "high",
            )

    @classmethod
    def spelled(cls, text: str, field: str = "outcome") -> str:
        if "." in (number := spelled_number(text, field)):
            message = gettext("“%(text)s” is not a whole number.")
            raise InvalidInput(message % {"text": numerals(text)}, field)
        return number

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        low, high = super().ends
        return low - Fraction(1, 2), high + Fraction(1, 2)

    @property
    def width(self) -> int:
        return int(self.number(self.high) - self.number(self.low)) + 2

    def value_at(self, share: float) -> str:
        above_low = math.ceil(share * (self.width - 1) - 1e-6) - 1 if share else 0
        return str(self.number(self.low) + above_low)
