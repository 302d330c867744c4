"""What an organiser may set on a rule. Commands, terms and forms follow from the declaration."""

from dataclasses import dataclass

from forecasting.errors import InvalidInput
from forecasting.units import CERTAIN


@dataclass(frozen=True)
class Parameter:
    """A fraction above 0, held in millionths in the rule's field of the same name."""

    name: str
    help: str
    """What it does and what it is by default, for a reader with no mathematics."""
    most: int = CERTAIN

    def check(self, millionths: int) -> None:
        if not 0 < millionths <= self.most:
            raise self._refusal(millionths / CERTAIN)

    def read(self, fraction: float) -> int:
        """From the number as people state it.

        >>> Parameter("stake", "", most=900_000).read(0.25)
        250000
        """
        if not 1 / CERTAIN <= fraction <= self.most / CERTAIN:
            raise self._refusal(fraction)
        return round(fraction * CERTAIN)

    def _refusal(self, fraction: float) -> InvalidInput:
        least = "at least 0.000001" if 0 < fraction < 1 / CERTAIN else "above 0"
        return InvalidInput(
            f"The {self.name} must be {least} and at most {self.most / CERTAIN:g}, "
            f"not {fraction:g}.",
            self.name,
        )
