"""Each of the report's charts, described once. Pages and downloads both draw from these."""

from collections.abc import Sequence
from dataclasses import replace

from forecasting.language import numerals, whole
from forecasting.report import sentences
from forecasting.report.results import (
    Comparison,
    Coverage,
    CrowdSizes,
    Curve,
    EventRow,
    Halves,
    Pools,
    Rating,
    Summary,
    Tag,
)
from forecasting.report.sentences import Names
from forecasting.report.wording import say
from tournament.pages.charts import Axis, Chart, Series, as_percent, axis_over, percent_axis
from tournament.pages.report.row_chart import Mark, Row, RowChart


def _titles(key: str, **values: object) -> tuple[str, str]:
    return say(f"{key}_title"), say(f"{key}_reading", **values)


def _row(name: str, rating: Rating, note: str, mark: Mark = "dot") -> Row:
    return Row(name, rating.skill, note, rating.interval, mark)


def _extent(rows: Sequence[Row]) -> list[float]:
    return [0, *(value for row in rows for value in (row.value, *(row.interval or ())))]


def _skill_axis(label: str, rows: Sequence[Row]) -> Axis:
    values = _extent(rows)
    margin = (max(values) - min(values)) / 30
    axis = axis_over(say(label), [min(values) - margin, max(values) + margin], snug=True)
    return replace(axis, text=_tick, exact_text=sentences.signed)


def _tick(value: float) -> str:
    return numerals(f"{value:+.5f}".rstrip("0").rstrip(".").replace("-", "−")) if value else "0"


def _bars(titles: tuple[str, str], label: str, rows: Sequence[Row], most: float) -> RowChart:
    axis = axis_over(say(label), [0, most], as_percent)
    bars = [replace(row, mark="bar") for row in rows]
    return RowChart(*titles, replace(axis, exact_text=sentences.chance), bars)


def _ranking(
    key: str, summary: Summary, ratings: list[Rating], names: Names, hollow: set[int]
) -> RowChart:
    rows = []
    for it in sorted(ratings, key=lambda rating: -rating.skill):
        name = sentences.name_of(it.side, names, is_yes_or_no=summary.is_yes_or_no)
        if it.side.kind == "expert":
            mark: Mark = "hollow" if it.side.number in hollow else "dot"
            note = say("answered", answered=it.answered)
            rows.append(_row(f"{whole(it.place)}. {name}", it, note, mark))
        else:
            rows.append(_row(name, it, say("would_place", place=it.place), "square"))
    return RowChart(*_titles(key), _skill_axis(key, _without_stragglers(rows)), rows)


def _without_stragglers(rows: list[Row]) -> list[Row]:
    """A few rows that lie far behind would squeeze the others into a corner."""
    for kept in range(len(rows) * 3 // 4, len(rows)):
        values = _extent(rows[:kept])
        if rows[kept].value < min(values) - (max(values) - min(values)) / 2:
            return rows[:kept]
    return rows


def skill(summary: Summary, names: Names) -> RowChart:
    behind = {rating.side.number for rating in summary.top if rating.place > 1} - set(
        summary.contenders
    )
    return _ranking("skill", summary, summary.top + summary.yardsticks, names, behind)


def log_skill(summary: Summary, names: Names) -> RowChart:
    return _ranking("log_skill", summary, summary.log_top + summary.log_yardsticks, names, set())


def crowd_sizes(sizes: CrowdSizes) -> Chart:
    return Chart(
        *_titles("sizes", events=sizes.events),
        axis_over(say("crowd_size"), sizes.sizes, whole=True, snug=True),
        replace(axis_over(say("mean_loss"), sizes.losses), exact_text=sentences.amount),
        [
            Series(say("alone"), [1, sizes.sizes[-1]], sizes.losses[:1] * 2, "guide", 1),
            Series(say("crowd"), sizes.sizes, sizes.losses),
        ],
    )


def pools(found: Pools) -> RowChart:
    rows = [
        _row(it.side.value or say(it.side.kind), it, say("members", members=it.members))
        for it in found.ratings
    ]
    title = say("pools_title", field=found.field) if found.field else say("bots_title")
    return RowChart(title, say("pools_reading"), _skill_axis("skill", rows), rows)


def calibration(curve: Curve, title: str) -> Chart:
    return Chart(
        title,
        say("curve_reading"),
        percent_axis(say("said")),
        percent_axis(say("happened")),
        [
            Series(say("by_chance"), curve.said, curve.lows, "band", 2, curve.highs),
            Series(say("diagonal"), [0, 1], [0, 1], "guide", 1),
            Series(say("curve"), curve.said, curve.happened),
        ],
    )


def coverage(found: Coverage, title: str) -> RowChart:
    rows = [
        Row(
            say(where, level=as_percent(level)),
            count / found.events,
            say("expected", count=count, events=found.events, share=as_percent(share)),
        )
        for level, misses in ((0.9, found.ninety), (0.5, found.half))
        for where, count, share in (
            ("inside", misses.inside, level),
            ("below", misses.below, (1 - level) / 2),
            ("above", misses.above, (1 - level) / 2),
        )
    ]
    return _bars(
        (title, say("coverage_reading", events=found.events)), "share_of_outcomes", rows, 1
    )


def surprises(events: Sequence[EventRow]) -> RowChart:
    rows = [Row(event.title, event.rarity, sentences.of_median(event)) for event in events]
    return _bars(_titles("surprises"), "rarity", rows, 0.4)


def disputed(events: Sequence[EventRow]) -> RowChart:
    rows = [Row(event.title, event.dispute, sentences.of_spread(event)) for event in events]
    return _bars(_titles("disputed"), "dispute", rows, rows[0].value)


def halves(found: Halves) -> RowChart:
    rows = [
        _row(say(f"band_{place}_of_{len(found.bands)}"), it, say("members", members=it.members))
        for place, it in enumerate(found.bands, 1)
    ]
    return RowChart(*_titles("halves"), _skill_axis("later_skill", rows), rows)


def tags(found: Sequence[Tag]) -> RowChart:
    rows = [_row(it.name, it.rating, say("answered", answered=it.rating.answered)) for it in found]
    return RowChart(*_titles("tags"), _skill_axis("skill", rows), rows)


def difference(found: Comparison, first: str, second: str) -> RowChart:
    name, note = say("less", first=first, second=second), say("in_common", events=found.events)
    rows = [Row(name, found.difference or 0, note, found.interval)]
    return RowChart(*_titles("gap", first=first), _skill_axis("gap", rows), rows)
