"""What changed between two prices, in words."""

from typing import NamedTuple

import numpy as np

from forecasting.curves import SPAN
from forecasting.language import gettext, gettext_noop, numerals, percentage
from forecasting.questions import Continuous, MultipleChoice, Question
from forecasting.units import CERTAIN, Ints

_PRICE = gettext_noop("The price moved from %(before)s to %(after)s")
_OPTION = gettext_noop("The chance of %(option)s moved from %(before)s to %(after)s")
_PARTS = {
    gettext_noop("The median moved from %(before)s to %(after)s"): (0.5,),
    gettext_noop("The middle half moved from %(before)s to %(after)s"): (0.25, 0.75),
    gettext_noop("The 90%% interval moved from %(before)s to %(after)s"): (0.05, 0.95),
}


class Move(NamedTuple):
    wording: str
    before: str
    after: str
    option: str = ""

    def sentence(self) -> str:
        return gettext(self.wording) % self._asdict()


def what_moved(question: Question, before: Ints, after: Ints) -> Move | None:
    """The part that moved most, of those that read differently. None if none does.

    >>> colours = MultipleChoice(("Red", "Green", "Blue"))
    >>> what_moved(colours, *colours.forecasts([[0.5, 0.4, 0.1], [0.5, 0.2, 0.3]])).sentence()
    'The chance of Blue moved from 10% to 30%'
    """
    if isinstance(question, Continuous):
        moves = _of_a_range(question, question.stack([before, after]))
    else:
        moves = _of_chances(question, before, after)
    visible = [(size, move) for size, move in moves if move.before != move.after]
    return max(visible, key=lambda each: each[0])[1] if visible else None


def _of_chances(question: Question, before: Ints, after: Ints) -> list[tuple[float, Move]]:
    """Of a rise and an equal fall, the rise is the news."""
    options = question.options if isinstance(question, MultipleChoice) else ("",)
    return [
        (
            abs(new - old) + (new > old),
            Move(_OPTION if option else _PRICE, _chance(old), _chance(new), option),
        )
        for option, old, new in zip(options, before.tolist(), after.tolist(), strict=True)
    ]


def _chance(millionths: int) -> str:
    return percentage(f"{millionths / CERTAIN * 100:.0f}")


def _of_a_range(question: Continuous, both: Ints) -> list[tuple[float, Move]]:
    """Tails swing widely, so each wider part must move twice as far to be the news."""
    moves = []
    for place, (wording, levels) in enumerate(_PARTS.items()):
        shares = question.quantiles(both, levels).clip(0, SPAN) / SPAN
        before, after = ("–".join(map(question.value_at, row)) for row in shares.tolist())
        size = float(abs(np.diff(shares, axis=0)).max()) / 2**place
        moves.append((size, Move(wording, numerals(before), numerals(after))))
    return moves
