"""A chart as an SVG or a PNG file that stands alone. Importing this loads matplotlib."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from unicodedata import east_asian_width

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from forecasting.errors import InvalidInput
from forecasting.lab.figures import ACCENT, INK
from forecasting.report.wording import say
from tournament.pages.charts import Chart
from tournament.pages.report.row_chart import RowChart

_MUTED, _LINE = "#55625e", "#dde2de"
_TONES = (ACCENT, INK, _MUTED)
_MARKS = {
    "dot": ("o", ACCENT, ACCENT),
    "hollow": ("o", _MUTED, "white"),
    "square": ("s", INK, INK),
    "beyond": ("<", INK, INK),
    "bar": ("", ACCENT, ACCENT),
}
_WIDTH, _MARGIN, _TEXT_LINE, _DOTS_PER_INCH = 8.0, 0.3, 0.18, 125
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STYLE: dict[Any, object] = {
    "text.parse_math": False,  # a name or a title may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": "truecast",
    "font.size": 9,
    "text.hinting": "no_hinting",
    "text.color": INK,
    "axes.labelcolor": _MUTED,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": _LINE,
    "axes.axisbelow": True,
}


_lock = threading.Lock()


@contextmanager
def _drawing() -> Iterator[None]:
    """Matplotlib's settings are shared by a process, so threads take turns."""
    with _lock, rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # an SVG only measures them
        yield


@cache
def _letters() -> frozenset[str]:
    """Those that the font has, in both weights."""
    normal, bold = (
        set(map(chr, get_font(findfont(FontProperties(weight=weight))).get_charmap()))
        for weight in ("normal", "bold")
    )
    return frozenset(normal & bold | {"\n"})


def is_drawable(text: str) -> bool:
    """In a PNG. An SVG is shown in the reader's fonts.

    >>> is_drawable("Zoë"), is_drawable("王小明")
    (True, False)
    """
    return _letters().issuperset(text)


def _saved(figure: Figure, file_format: str, dots_per_inch: int) -> bytes:
    if file_format == "png":
        for text in map(Text.get_text, figure.findobj(Text)):
            if not is_drawable(text):
                raise InvalidInput(say("not_in_font", text=text))
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=dots_per_inch, metadata={"Date": None})
    return file.getvalue()


def pictures(chart: Chart | RowChart, source: str, *formats: str) -> Iterator[bytes]:
    """`source` says what the chart is of. Raises InvalidInput at a PNG that would lack letters."""
    with _drawing():
        figure = _rows(chart, source) if isinstance(chart, RowChart) else _lines(chart, source)
    for file_format in formats:
        with _drawing():
            file = _saved(figure, file_format, _DOTS_PER_INCH)
        yield file


def _padded(text: str) -> str:
    """As long as it is wide, since a Chinese character takes the room of two letters."""
    return "".join(it + "\0" * (east_asian_width(it) in "WF") for it in text)


def _wrapped(text: str, width: int, most: int) -> list[str]:
    padded = _padded(_NOT_IN_XML.sub("", text))
    lines = textwrap.wrap(padded, width, max_lines=most, placeholder="…")
    return [line.replace("\0", "") for line in lines]


def _frame(
    chart: Chart | RowChart, source: str, left: float, right: float, height: float
) -> tuple[Figure, Axes]:
    """Sizes are in inches. Fixed margins draw several times faster than fitted ones."""
    reading = _wrapped(chart.reading, 112, 3)
    top, bottom = 0.75 + _TEXT_LINE * len(reading), 0.85
    figure = Figure((_WIDTH, top + height + bottom))
    inches, whole = figure.dpi_scale_trans, figure.get_figheight()
    for y, lines, style in (
        (whole - 0.25, _wrapped(chart.title, 65, 1), {"size": 13, "weight": "bold"}),
        (whole - 0.55, reading, {"color": _MUTED}),
        (0.28, _wrapped(source, 120, 1), {"color": _MUTED, "size": 8}),
    ):
        figure.text(_MARGIN, y, "\n".join(lines), style, transform=inches, va="top")
    axes = figure.add_axes(
        (left / _WIDTH, bottom / whole, 1 - (left + right) / _WIDTH, height / whole), frame_on=False
    )
    axes.set(xlim=(chart.x.start, chart.x.end), xlabel=chart.x.label)
    axes.set_xticks(chart.x.ticks, [chart.x.text(tick) for tick in chart.x.ticks])
    return figure, axes


def _lines(chart: Chart, source: str) -> Figure:
    figure, axes = _frame(chart, source, 1.0, 0.5, 3.6)
    axes.set(ylim=(chart.y.start, chart.y.end), ylabel=chart.y.label)
    axes.set_yticks(chart.y.ticks, [chart.y.text(tick) for tick in chart.y.ticks])
    axes.grid(axis="y", clip_on=False)
    for series in chart.series:
        xs, ys, label, colour = series.xs, series.ys, series.label, _TONES[series.tone]
        if series.shape == "band":
            axes.fill_between(xs, ys, series.highs, color=colour, alpha=0.15, lw=0, label=label)
        else:
            line = "--" if series.shape == "guide" else "o" if len(xs) == 1 else "-"
            width = 1 if series.shape == "guide" else 2
            axes.plot(xs, ys, line, color=colour, lw=width, label=label, clip_on=False)
    if len(chart.series) > 1:
        axes.legend(frameon=False, loc="upper left")
    return figure


def _rows(chart: RowChart, source: str) -> Figure:
    names = [_wrapped(f"{row.name} ({row.note})", 54, 5) for row in chart.rows]
    left = _MARGIN + 0.2 + 0.072 * max(len(_padded(line)) for lines in names for line in lines)
    step = 0.1 + _TEXT_LINE * max(map(len, names))
    figure, axes = _frame(chart, source, left, 1.0, step * len(names))
    axes.set(ylim=(len(names) - 0.5, -0.5), yticks=[])
    axes.grid(axis="x", clip_on=False)
    axes.axvline(0, color=_MUTED, lw=0.8, clip_on=False)
    edges, width = axes.get_yaxis_transform(), _WIDTH - left - 1.0
    for y, (row, lines) in enumerate(zip(chart.rows, names, strict=True)):
        axes.text((_MARGIN - left) / width, y, "\n".join(lines), transform=edges, va="center")
        value = chart.x.reading(row.value)
        axes.text(1 + 0.7 / width, y, value, transform=edges, va="center", ha="right")
    marks = ["beyond" if chart.is_off_the_scale(row) else row.mark for row in chart.rows]
    # One call for each kind of mark, as each thing drawn has a cost of its own.
    for mark, (shape, colour, face) in _MARKS.items():
        rows = {y: row for y, row in enumerate(chart.rows) if marks[y] == mark}
        xs = [max(chart.x.start, row.value) for row in rows.values()]
        spans = {y: row.interval for y, row in rows.items() if row.interval}
        if spans and mark != "beyond":
            lows, highs = zip(*spans.values(), strict=True)
            axes.hlines([*spans], lows, highs, colour, lw=2, alpha=0.5)
        if rows and mark == "bar":
            axes.hlines([*rows], 0, xs, colour, lw=8)
        elif rows:
            axes.plot(xs, [*rows], shape, color=colour, mfc=face, clip_on=False)
    return figure


def share_card(name: str, source: str, headline: str, lines: list[str], file_format: str) -> bytes:
    """Of the size that sites show beside a link."""
    with _drawing():
        figure = Figure((12, 6.3), facecolor=ACCENT)
        for y, text, width, size, weight in (
            (0.87, source, 62, 22, "normal"),
            (0.76, name, 34, 36, "bold"),
            (0.52, headline, 24, 56, "bold"),
            *((0.34 - 0.09 * at, line, 76, 18, "normal") for at, line in enumerate(lines)),
        ):
            words = "".join(_wrapped(text, width, 1))
            figure.text(0.065, y, words, color="white", size=size, weight=weight)
        return _saved(figure, file_format, 100)
