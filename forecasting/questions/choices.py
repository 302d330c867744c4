"""Questions with a few possible outcomes."""

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.questions.base import BaseQuestion
from forecasting.units import CERTAIN, WORST, Floats, Ints

_SUM_TOLERANCE = 0.0100001  # three times 33% passes, whatever floating point makes of it


class Binary(BaseQuestion, tag="binary", frozen=True):
    """Loss (p - y)^2, the Brier score.

    >>> Binary().losses(Binary().forecasts([[0.2]]), "yes") / WORST
    array([0.64])
    """

    label = "Yes or no"

    @property
    def width(self) -> int:
        return 1

    def outcome(self, text: str) -> str:
        if text not in ("no", "yes"):
            raise InvalidInput(f"The outcome is yes or no, not “{text}”.", "outcome")
        return text

    def outcome_index(self, outcome: str) -> int:
        return int(self.outcome(outcome) == "yes")

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        return np.square(forecasts[:, 0] - CERTAIN * self.outcome_index(outcome))

    def uninformed_loss(self, outcome: str) -> int:
        return WORST // 4


class MultipleChoice(BaseQuestion, tag="multiple_choice", frozen=True):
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

    def outcome(self, text: str) -> str:
        if text not in self.options:
            raise InvalidInput(
                f"“{text}” is not one of the options ({', '.join(self.options)}).", "outcome"
            )
        return text

    def outcome_index(self, outcome: str) -> int:
        return self.options.index(self.outcome(outcome))

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        happened = np.arange(self.width) == self.outcome_index(outcome)
        losses: Ints = np.square(forecasts - CERTAIN * happened).sum(axis=1) // 2
        return losses

    def uninformed_loss(self, outcome: str) -> int:
        return WORST * (self.width - 1) // (2 * self.width)
