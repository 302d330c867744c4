"""A chart of named rows on one axis. Its names are HTML, so they wrap on a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from forecasting.report.wording import say
from tournament.pages.charts import Axis

Mark: TypeAlias = Literal["dot", "hollow", "square", "bar"]


@dataclass(frozen=True)
class Row:
    name: str
    value: float
    note: str = ""
    interval: tuple[float, float] | None = None
    mark: Mark = "dot"


@dataclass(frozen=True)
class RowChart:
    title: str
    reading: str
    x: Axis
    rows: Sequence[Row]

    def is_off_the_scale(self, row: Row) -> bool:
        return row.value < self.x.start

    def drawn(self) -> list[dict[str, object]]:
        return [
            {
                "row": row,
                "x": self.x.position(row.value),
                "text": self.x.reading(row.value),
                "ends": [self.x.position(at) for at in row.interval or ()],
                "span": row.interval and self._span(*row.interval),
                "is_off_the_scale": self.is_off_the_scale(row),
            }
            for row in self.rows
        ]

    def _span(self, low: float, high: float) -> str:
        return say("span", low=self.x.reading(low), high=self.x.reading(high))

    def grid(self) -> list[tuple[float, bool]]:
        """Each tick's position, and whether it is zero."""
        return [(self.x.position(tick), tick == 0) for tick in self.x.ticks]
