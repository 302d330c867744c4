"""From a file's cells to each event's checked forecasts."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.cells import Cells, Picked
from forecasting.files.events import FileEvent, RangeValues, option_places, truth
from forecasting.files.lists import parts_of
from forecasting.files.numbers import is_blank, probability_number
from forecasting.files.probabilities import Probabilities
from forecasting.language import gettext, percentage
from forecasting.questions import Binary, Continuous, MultipleChoice, Question
from forecasting.units import Floats, Ints

Value = TypeVar("Value")


class ForecastReader:
    def __init__(self, cells: Cells) -> None:
        self.cells, self.table, self.times = cells, cells.table, cells.times
        self.probabilities = Probabilities(cells)
        # A forecast hub's file gives options and levels in one column.
        self.options = self.table.find("option") or self.table.find("quantile")

    def _row(self, index: int) -> int:
        return int(self.table.rows[index])

    def forecasts(self, event: FileEvent, picked: Picked) -> tuple[Picked, Ints]:
        """The first cell of each forecast, and the forecasts."""
        question = event.question
        if not isinstance(question, Binary) and self.table.reading.shape != "long":
            if len(filled := picked.indexes[self.table.is_filled[picked.code]]):
                cause = gettext(
                    "“%(event)s” is not a yes-or-no event, so it needs a row for each forecast."
                ) % {"event": event.key}
                self.table.problems.add(self._row(filled[0]), None, cause)
            return picked.where(np.arange(0)), question.stack([])
        if isinstance(question, Continuous):
            return self._distributions(question, picked)
        self._refuse_quantiles(picked)
        picked, probabilities = self.probabilities.of(picked)
        if isinstance(question, Binary):
            picked, rows = self._binary(picked, probabilities)
        else:
            picked, rows = self._choices(question, picked, probabilities)
        return picked, self._checked(question, picked, rows)

    def _refuse_quantiles(self, picked: Picked) -> None:
        """Typed into a CSV file, 0,3 is a probability of 0 and a quantile of 3."""
        levels = self.table.find("quantile")
        if levels is None or levels is self.options:
            return
        if rows := [self._row(it) for it in picked.indexes.tolist() if levels[it].isdigit()]:
            cause = gettext(
                "Only a number or a date has quantiles. If you typed a decimal comma, "
                "write a point instead."
            )
            self.table.problems.add(rows, levels.name, cause)

    def _checked(self, question: Question, picked: Picked, rows: Floats) -> Ints:
        try:
            return question.forecasts(rows)
        except InvalidInput:
            for index, forecast in zip(picked.indexes, rows, strict=True):
                with self.table.problems.at(self._row(index)):
                    question.forecasts(forecast[None])
            return np.zeros(rows.shape, dtype=np.int64)

    def _option_texts(self, picked: Picked) -> list[str]:
        if self.options is None:
            return [""] * len(picked.indexes)
        return [self.options.texts[code] for code in self.options.cells[picked.indexes].tolist()]

    def _gathered(self, picked: Picked, parts: Sequence[Hashable]) -> Iterator[list[int]]:
        """Rows by one expert at one time are one forecast, until a part comes round again."""
        forecasts: list[dict[Hashable, int]] = []
        growing: dict[tuple[int, int], dict[Hashable, int]] = {}
        authors = zip(picked.expert.tolist(), self.times[picked.indexes].tolist(), strict=True)
        for cell, (author, part) in enumerate(zip(authors, parts, strict=True)):
            if part is None:
                continue
            if author not in growing or part in growing[author]:
                growing[author] = {}
                forecasts.append(growing[author])
            growing[author][part] = cell
        return (list(forecast.values()) for forecast in forecasts)

    def _parts(
        self, picked: Picked, texts: list[str], role: str, read: Callable[[str], Value]
    ) -> list[Value | None]:
        parts: dict[str, Value | None] = {}
        for text in dict.fromkeys(texts):
            try:
                parts[text] = read(text)
            except InvalidInput as error:
                parts[text] = None
                rows = self.table.rows[picked.indexes[np.array(texts, dtype=object) == text]]
                self.table.problems.add(rows.tolist(), role, error)
        return [parts[text] for text in texts]

    def _binary(self, picked: Picked, probabilities: Floats) -> tuple[Picked, Floats]:
        """A row may give the chance of no, beside or instead of that of yes."""
        if not self.options or all(map(is_blank, set(texts := self._option_texts(picked)))):
            return picked, probabilities[:, None]
        sides = self._parts(picked, texts, "option", lambda text: is_blank(text) or truth(text))
        chances = np.where(np.array(sides, dtype=bool), probabilities, 1 - probabilities)
        firsts = []
        for found in self._gathered(picked, sides):
            firsts.append(min(found, key=lambda cell: not sides[cell]))
            if abs(chances[found[0]] - chances[found[-1]]) > 0.0100001:
                cause = gettext("The chances of yes and of no do not add up to %(whole)s.")
                cause %= {"whole": percentage("100")}
                self.table.problems.add(self._row(picked.indexes[found[0]]), None, cause)
        kept = np.array(firsts, dtype=np.int64)
        return picked.where(kept), chances[kept, None]

    def _choices(
        self, question: MultipleChoice, picked: Picked, probabilities: Floats
    ) -> tuple[Picked, Floats]:
        place_of = option_places(question.options)

        def read(text: str) -> int:
            place = place_of(text)
            return question.outcome_index(text) if place is None else place

        places = self._parts(picked, self._option_texts(picked), "option", read)
        forecasts = list(self._gathered(picked, places))
        rows = np.zeros((len(forecasts), question.width))
        for row, cells in zip(rows, forecasts, strict=True):
            for cell in cells:
                row[places[cell]] = probabilities[cell]
        return picked.where(np.array([cells[0] for cells in forecasts], dtype=np.int64)), rows

    @cached_property
    def _quantile_values(self) -> tuple[Callable[[int], str], RangeValues]:
        value, probability = self.table.cell("value"), self.table.cell("probability")

        def text_of(index: int) -> str:
            return probability(index) if is_blank(value(index)) else value(index)

        texts = (
            text_of(index)
            for event, rows in zip(self.cells.events, self.cells.rows, strict=True)
            if isinstance(event.question, Continuous)
            for index in rows.tolist()
        )
        return text_of, RangeValues(self.table, texts)

    def _distributions(self, question: Continuous, picked: Picked) -> tuple[Picked, Ints]:
        """Each is a whole distribution in one cell, or a few rows of quantiles."""
        curve, cdf, level = map(self.table.cell, ("curve", "cdf", "quantile"))
        text_of, values = self._quantile_values
        indexes = picked.indexes.tolist()
        whole = [
            next((text for text in (curve(index), cdf(index)) if not is_blank(text)), "")
            for index in indexes
        ]
        texts = [
            "" if text else level(index) or "?" for text, index in zip(whole, indexes, strict=True)
        ]
        levels = self._parts(picked, texts, "quantile", lambda text: _level(text) if text else None)
        forecasts: dict[int, Ints] = {}
        for cell, text in enumerate(whole):
            if text:
                with self.table.problems.at(self._row(indexes[cell]), "cdf"):
                    points = "|".join(parts_of(text)) if text[0] == "[" else text
                    forecasts[cell] = question.from_exact(points.replace(",", "."))
        for found in self._gathered(picked, levels):
            with self.table.problems.at(self._row(indexes[found[0]]), "value"):
                stated = [values.plain(question.kind, text_of(indexes[cell])) for cell in found]
                forecasts[found[0]] = question.from_quantiles(
                    stated, _fractions([levels[cell] or 0 for cell in found])
                )
        firsts = sorted(forecasts)
        return picked.where(np.array(firsts, dtype=np.int64)), question.stack(
            [forecasts[cell] for cell in firsts]
        )


def _level(text: str) -> float:
    if text == "?":
        raise InvalidInput(
            gettext("A number or a date needs rows with a quantile and a value, or a column cdf.")
        )
    return probability_number(text) / (100 if text.endswith("%") else 1)


def _fractions(levels: list[float]) -> list[float]:
    """5, 50 and 95 are percentiles."""
    return [level / 100 for level in levels] if max(levels) > 1 else levels
