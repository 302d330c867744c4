"""What the templates in templates/report/ show, from stored results."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from forecasting.language import whole
from forecasting.report import sentences
from forecasting.report.results import LEAST_TO_JUDGE, Card, Coverage, EventRow, ExpertRow, Summary
from forecasting.report.sentences import Names
from forecasting.report.wording import say
from tournament.pages.charts import Chart
from tournament.pages.report import charts
from tournament.pages.report.row_chart import RowChart

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "csv": "text/csv"}
"""Of a chart's downloads, by the ending of the file's name."""
_LEAST_FOR_SHARES = LEAST_TO_JUDGE // 2


@dataclass
class Exhibit:
    """A finding in words, and its chart if there are enough events for one."""

    sentences: list[str]
    chart: Chart | RowChart | None = None
    links: list[tuple[str, str, str]] = field(default_factory=list)
    """Each download's label, file name and address. Whoever shows the exhibit adds these."""

    @property
    def has_rows(self) -> bool:
        return isinstance(self.chart, RowChart)


def exhibits(summary: Summary, names: Names) -> dict[str, Exhibit]:
    """By a key that is fit for an address or a file's name."""
    return dict(_exhibits(summary, names)) if summary.experts else {}


def _exhibits(summary: Summary, names: Names) -> Iterator[tuple[str, Exhibit]]:
    if summary.is_ranked:
        compared = sentences.of_price_and_leader(summary, names)
        yield "skill", Exhibit(compared, charts.skill(summary, names))
        yield "log", Exhibit([], charts.log_skill(summary, names))
        sizes = charts.crowd_sizes(summary.sizes) if summary.sizes else None
        halves = charts.halves(summary.halves) if summary.halves else None
        yield "sizes", Exhibit([sentences.of_sizes(summary)], sizes)
        yield "halves", Exhibit([sentences.of_halves(summary)], halves)
        for place, pools in enumerate(summary.pools, 1):
            yield f"pools{place}", Exhibit(sentences.of_pools(pools, names), charts.pools(pools))
    curve = charts.calibration(summary.curve, say("crowd_curve_title")) if summary.curve else None
    if summary.calibration:
        yield "calibration", Exhibit(sentences.of_probabilities(summary), curve)
    if summary.coverage:
        chart = _coverage(summary.coverage, "crowd_coverage_title")
        yield "coverage", Exhibit(sentences.of_intervals(summary), chart)
    if summary.surprises:
        yield "surprises", Exhibit([], charts.surprises(summary.surprises))
    elif summary.has_crowd:
        yield "surprises", Exhibit([say("no_surprise")])
    if summary.disputed:
        yield "disputed", Exhibit([], charts.disputed(summary.disputed))


def _coverage(coverage: Coverage, title: str) -> RowChart | None:
    return charts.coverage(coverage, say(title)) if coverage.events >= _LEAST_FOR_SHARES else None


def card_exhibits(card: Card, *, has_rivals: bool = True) -> dict[str, Exhibit]:
    drawn = {
        "calibration": card.curve and charts.calibration(card.curve, say("curve_title")),
        "coverage": card.row.coverage and _coverage(card.row.coverage, "coverage_title"),
        "tags": charts.tags(card.tags) if card.tags and card.experts > 1 and has_rivals else None,
    }
    return {key: Exhibit([], chart) for key, chart in drawn.items() if chart}


def of_summary(summary: Summary, names: Names, shown: dict[str, Exhibit]) -> dict[str, object]:
    """For report/summary.html."""
    counts = {name: whole(getattr(summary, name)) for name in ("experts", "events", "forecasts")}
    return {
        "counts": counts if summary.experts else None,
        "paragraphs": sentences.leading(summary, names),
        "exhibits": shown,
        "pools": [exhibit for key, exhibit in shown.items() if key.startswith("pools")],
    }


def of_card(
    card: Card, names: Names, shown: dict[str, Exhibit], *, has_rivals: bool = True
) -> dict[str, object]:
    """For report/card.html. With no rivals on any event, nothing can be said of skill."""
    card = card if has_rivals else replace(card, tags=[], best=[], worst=[])
    return {
        "name": names(card.row.rating.side.number),
        "place": card.row.rating.place,
        "paragraphs": sentences.of_card(card, names)[0 if has_rivals else 1 :],
        "exhibits": list(shown.values()),
        "best": [(call.title, sentences.of_call(call)) for call in card.best],
        "worst": [(call.title, sentences.of_call(call)) for call in card.worst],
    }


def expert_lines(rows: Iterable[ExpertRow], names: Names, site: str = "") -> list[dict[str, str]]:
    """For report/experts.html. `site` is the tournament's address, if it has one."""
    return [
        {
            "address": site and f"{site}experts/{row.rating.side.number}/",
            "place": whole(row.rating.place),
            "name": names(row.rating.side.number),
            "skill": sentences.signed(row.rating.skill),
            "interval": sentences.span(row.rating.interval),
            "answered": whole(row.rating.answered),
            "verdicts": ", ".join(sentences.verdicts(row)),
        }
        for row in rows
    ]


def event_lines(rows: Iterable[EventRow], site: str = "") -> list[dict[str, object]]:
    """For report/events.html. The spread is in percent of the cell's width."""
    return [
        {
            "address": site and f"{site}e/{row.number}/",
            "title": row.title,
            "words": sentences.of_spread(row),
            "forecasters": whole(row.forecasters),
            "median": sentences.in_brief(row.median),
            "spread": row.middle_chances
            and [round(100 * at) for at in (*row.middle_chances, row.median.chance or 0)],
        }
        for row in rows
    ]
