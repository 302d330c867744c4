"""What a panel labels, as a file or a request gives it."""

from dataclasses import dataclass

from forecasting.units import Floats


@dataclass(frozen=True)
class Items:
    names: list[str]
    feature_names: list[str]
    features: Floats
