"""What every kind of question does with its forecasts."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from forecasting.errors import InvalidInput
from forecasting.language import gettext, percentage
from forecasting.units import CERTAIN, Floats, Ints


class BaseQuestion(msgspec.Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    """A forecast is a row of integers: probabilities in millionths, unless it is a curve."""

    label: ClassVar[str]
    """In English. A page passes it to `gettext`."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def width(self) -> int:
        """How many probabilities state one forecast."""
        raise NotImplementedError

    def forecasts(self, probabilities: ArrayLike) -> Ints:
        """Check rows of probabilities from 0 to 1, and turn them into forecasts."""
        try:
            rows = np.asarray(probabilities, dtype=np.float64)
        except ValueError:  # rows of several lengths
            raise self._wrong_length() from None
        if rows.ndim != 2 or rows.shape[1] != self.width:
            raise self._wrong_length()
        outside = rows[~((rows >= 0) & (rows <= 1))]
        if outside.size:
            message = gettext("A probability lies between 0%% and 100%%, not %(percent)s.")
            raise InvalidInput(message % {"percent": percentage(f"{outside[0] * 100:g}")})
        return self._rounded(rows)

    def _wrong_length(self) -> InvalidInput:
        return InvalidInput(f"This forecast needs exactly {self.width} probabilities.")

    def _rounded(self, rows: Floats) -> Ints:
        return np.rint(rows * CERTAIN).astype(np.int64)

    def probabilities(self, forecasts: Ints) -> Floats:
        """The reverse of `forecasts`."""
        return forecasts / CERTAIN

    def stack(self, forecasts: Sequence[Sequence[int] | Ints]) -> Ints:
        """Single forecasts as one matrix."""
        if any(len(forecast) != self.width for forecast in forecasts):
            raise self._wrong_length()
        return np.array(forecasts, dtype=np.int64).reshape(len(forecasts), self.width)

    def listed(self, forecasts: Ints) -> list[list[int]]:
        """The reverse of `stack`."""
        lists: list[list[int]] = forecasts.tolist()
        return lists

    def check(self, forecasts: Ints) -> None:
        """Refuses rows that nobody could have submitted."""
        if (self.forecasts(forecasts / CERTAIN) != forecasts).any():
            raise InvalidInput("The probabilities do not add up to 100%.")
