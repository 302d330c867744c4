"""What a user can tell the reader about a file, where the file does not say it."""

from typing import Literal, TypeAlias

import msgspec

from forecasting.files.numbers import Scale
from forecasting.files.times import DateOrder

Shape: TypeAlias = Literal["auto", "long", "row-per-expert", "row-per-event"]


class Layout(msgspec.Struct, frozen=True):
    shape: Shape = "auto"
    columns: dict[str, str] = {}
    """For a role such as `expert`, the header of the forecasts file's column that holds it."""
    ignore: tuple[str, ...] = ()
    in_order: bool = False
    """Match a wide file's forecasts to the events by position instead of by name."""
    blanks: tuple[str, ...] = ()
    """Further values that mean no forecast."""
    scale: Scale = "auto"
    dates: DateOrder = "auto"
