"""Charts as SVG made on the server, each with a table of its figures.

Positions are percentages of the plot, so a chart stretches to any width and its text does not.
"""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from forecasting.language import numerals, percentage
from forecasting.standings import checkpoints

_TABLE_ROWS = 13
_POINTED_AT = 200
_TICKS = 4
_ROUND = ("dots", "cloud", "marker")


def plain(value: float) -> str:
    return numerals(f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.3g}")


def figure(value: float) -> str:
    """Any size of number, to six significant digits or to hundredths, whichever is finer."""
    is_large = abs(value) >= 1000
    return numerals(f"{value:,.2f}".removesuffix(".00") if is_large else f"{value + 0.0:.6g}")


def as_percent(value: float, digits: int = 3) -> str:
    return percentage(f"{value * 100:.{digits}g}")


@dataclass(frozen=True)
class Axis:
    label: str
    start: float
    end: float
    ticks: Sequence[float]
    text: Callable[[float], str] = plain
    exact_text: Callable[[float], str] | None = None
    """For one point, where a tick's text says too little."""

    def reading(self, value: float) -> str:
        return (self.exact_text or (figure if self.text is plain else self.text))(value)

    def position(self, value: float) -> float:
        return round(100 * (value - self.start) / ((self.end - self.start) or 1), 2)

    def marks(self) -> list[tuple[float, str]]:
        return [(self.position(tick), self.text(tick)) for tick in self.ticks]


def axis_over(
    label: str,
    values: Iterable[float],
    text: Callable[[float], str] = plain,
    *,
    whole: bool = False,
    snug: bool = False,
) -> Axis:
    """Round ticks that cover the values. A snug axis ends at the values, not at a tick."""
    listed = list(values)
    low, high = min(listed), max(listed)
    if low == high:
        high = low + (1 if whole else abs(low) / 10 or 1)
    rough = max((high - low) / _TICKS, 1 if whole else 0)
    magnitude = 10.0 ** math.floor(math.log10(rough))
    step = next(
        factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= rough * 0.999
    )
    ticks = [
        index * step
        for index in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    ]
    if snug:
        return Axis(label, low, high, [tick for tick in ticks if low <= tick <= high], text)
    return Axis(label, ticks[0], ticks[-1], ticks, text)


def even_axis(
    label: str, start: float, end: float, text: Callable[[float], str], parts: int = 2
) -> Axis:
    return Axis(
        label, start, end, [start + (end - start) * part / parts for part in range(parts + 1)], text
    )


def percent_axis(label: str) -> Axis:
    return even_axis(label, 0, 1, as_percent, 4)


@dataclass(frozen=True)
class Series:
    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    shape: Literal["line", "steps", "dots", "cloud", "marker", "bars", "band", "guide"] = "line"
    tone: int = 0
    """0 is the accent colour; the others also differ by their dashes."""
    highs: Sequence[float] = ()
    """A band's upper edge."""
    names: Sequence[str] = ()
    """What each point is, such as an event's title."""

    def spread_points(self, most: int) -> list[int]:
        return [] if self.shape == "guide" else checkpoints(len(self.xs), most).tolist()

    @property
    def is_round(self) -> bool:
        return self.shape in _ROUND


@dataclass(frozen=True)
class Chart:
    title: str
    reading: str
    """One sentence on how to read it."""
    x: Axis
    y: Axis
    series: Sequence[Series] = field(default_factory=list)

    def __str__(self) -> str:
        return self.__html__()

    def __html__(self) -> SafeString:
        return mark_safe(render_to_string("parts/chart.html", {"chart": self}))

    def y_marks(self) -> list[tuple[float, str]]:
        return [(round(100 - position, 2), text) for position, text in self.y.marks()]

    def has_long_marks(self) -> bool:
        return any(len(text) > 5 for _, text in self.y.marks())

    def drawn(self) -> list[dict[str, object]]:
        return [{"series": series, **self._geometry(series)} for series in self.series]

    def _points(self, xs: Sequence[float], ys: Sequence[float]) -> list[tuple[float, float]]:
        return [
            (self.x.position(x), round(100 - self.y.position(y), 2))
            for x, y in zip(xs, ys, strict=True)
        ]

    def _geometry(self, series: Series) -> dict[str, object]:
        points = self._points(series.xs, series.ys)
        if series.is_round or (series.shape in ("line", "steps") and len(points) == 1):
            return {"dots": points}
        if series.shape == "bars":
            half = 45 / len(points)
            return {
                "path": "".join(f"M{x - half:.2f} 100V{y}H{x + half:.2f}V100Z" for x, y in points)
            }
        if series.shape == "band":
            points += self._points(series.xs, series.highs)[::-1]
        joint = "H{}V{}" if series.shape == "steps" else "L{} {}"
        path = "M{} {}".format(*points[0]) + "".join(joint.format(*point) for point in points[1:])
        is_alone = len(self.series) == 1 and series.shape in ("line", "steps")
        return {"path": path, "area": f"{path}V100H{points[0][0]}Z" if is_alone else ""}

    def _in_words(self, series: Series, index: int) -> tuple[str, str, str]:
        """A point's name, and its two values."""
        y = self.y.reading(series.ys[index])
        if len(series.highs):
            high = self.y.reading(series.highs[index])
            y = gettext("%(low)s to %(high)s") % {"low": y, "high": high}
        name = str(series.names[index]) if series.names else ""
        return name, self.x.reading(series.xs[index]), y

    def table(self) -> list[tuple[str, str, str]]:
        return [
            (name or series.label, x, y)
            for series in self.series
            for name, x, y in (
                self._in_words(series, at) for at in series.spread_points(_TABLE_ROWS)
            )
        ]

    def points_json(self) -> str:
        """What chart.js shows under the pointer: positions, series, name and values."""
        points = [
            (
                self.x.position(series.xs[at]),
                self.y.position(series.ys[at]),
                str(series.label),
                *self._in_words(series, at),
            )
            for series in self.series
            for at in series.spread_points(_POINTED_AT)
        ]
        return json.dumps(points, ensure_ascii=False, separators=(",", ":"))


def sparkline(values: Sequence[float], least_span: float = 0.1) -> SafeString:
    """A trend beside a figure. `least_span` keeps a small move from looking like a large one."""
    if len(values) < 2:
        return SafeString()
    middle, span = (min(values) + max(values)) / 2, max(max(values) - min(values), least_span)
    points = " ".join(
        f"{100 * index / (len(values) - 1):.0f},{50 - 90 * (value - middle) / span:.0f}"
        for index, value in enumerate(values)
    )
    return format_html(
        '<svg class="spark" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">'
        '<polyline points="{}"/></svg>',
        points,
    )
