"""Questions with a few possible outcomes."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.language import gettext, gettext_noop, percentage
from forecasting.questions.base import BaseQuestion
from forecasting.units import CERTAIN, WORST, Floats, Ints

_SUM_TOLERANCE = 0.0100001  # three times 33% passes, whatever floating point makes of it


class Binary(BaseQuestion, tag="binary", frozen=True):
    """Loss (p - y)^2, the Brier score.

    >>> Binary().losses(Binary().forecasts([[0.2]]), "yes") / WORST
    array([0.64])
    """

    label = gettext_noop("Yes or no")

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


class Addition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Options that were taken out of a catch-all, such as "Other", while the event was open."""

    at: datetime
    catch_all: str
    options: tuple[str, ...]


class MultipleChoice(BaseQuestion, tag="multiple_choice", frozen=True, omit_defaults=True):
    """Loss half the sum of (p_k - y_k)^2."""

    label = gettext_noop("Multiple choice")
    options: tuple[str, ...]
    added: tuple[Addition, ...] = ()
    """Oldest first. Theirs are the last of `options`, so that no option ever changes its place."""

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
            message = gettext("The probabilities add up to %(total)s, not 100%%.")
            raise InvalidInput(message % {"total": percentage(f"{wrong[0] * 100:g}")})
        exact = rows / totals * CERTAIN
        floors = np.floor(exact).astype(np.int64)
        by_remainder = np.argsort(np.argsort(floors - exact, axis=1, kind="stable"), axis=1)
        rounded: Ints = floors + (by_remainder < CERTAIN - floors.sum(axis=1, keepdims=True))
        return rounded

    def outcome(self, text: str) -> str:
        if text not in self.options:
            raise self._not_an_option(text, "outcome")
        return text

    def _not_an_option(self, text: str, field: str) -> InvalidInput:
        message = gettext("“%(text)s” is not one of the options (%(options)s).")
        return InvalidInput(message % {"text": text, "options": ", ".join(self.options)}, field)

    def outcome_index(self, outcome: str) -> int:
        return self.options.index(self.outcome(outcome))

    def losses(self, forecasts: Ints, outcome: str) -> Ints:
        happened = np.arange(self.width) == self.outcome_index(outcome)
        losses: Ints = np.square(forecasts - CERTAIN * happened).sum(axis=1) // 2
        return losses

    def uninformed_loss(self, outcome: str) -> int:
        return WORST * (self.width - 1) // (2 * self.width)

    def with_options(self, new: Sequence[str], catch_all: str, at: datetime) -> "MultipleChoice":
        if catch_all not in self.options:
            raise self._not_an_option(catch_all, "from")
        if not new:
            raise InvalidInput("Name at least one new option.", "options")
        addition = Addition(at, catch_all, tuple(new))
        return MultipleChoice((*self.options, *new), (*self.added, addition))

    @property
    def stages(self) -> list["MultipleChoice"]:
        """The question as it was first asked, and then after each addition."""
        width = self.width - sum(len(each.options) for each in self.added)
        stages = [MultipleChoice(self.options[:width])]
        for each in self.added:
            stages.append(stages[-1].with_options(each.options, each.catch_all, each.at))
        return stages

    def split(self, forecasts: Ints, stage: "MultipleChoice") -> Ints:
        """Forecasts of an earlier stage, with each catch-all shared evenly with what came of it.

        >>> before = MultipleChoice(("Ann", "Other"))
        >>> after = before.with_options(["Bo", "Cy"], "Other", datetime(2027, 3, 1))
        >>> after.split(np.array([[600_000, 400_000]]), before).tolist()
        [[600000, 133334, 133333, 133333]]
        """
        for each in self.added[len(stage.added) :]:
            place, count = self.options.index(each.catch_all), len(each.options)
            share = forecasts[:, place] // (count + 1)
            forecasts = np.column_stack([forecasts, *[share] * count])
            forecasts[:, place] -= count * share
        return forecasts

    def folded(self, forecasts: Ints, outcome: str, stage: "MultipleChoice") -> tuple[Ints, str]:
        """Forecasts and an outcome, as an earlier stage would state them. This undoes `split`."""
        forecasts = forecasts.copy()
        for each in reversed(self.added[len(stage.added) :]):
            forecasts, new = np.hsplit(forecasts, [-len(each.options)])
            forecasts[:, self.options.index(each.catch_all)] += new.sum(axis=1)
            outcome = each.catch_all if outcome in each.options else outcome
        return forecasts, outcome
