"""From a file's cells to each event's checked forecasts."""

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.cells import Cells
from forecasting.files.events import FileEvent, truth
from forecasting.files.numbers import is_blank, probability_number
from forecasting.files.table import Table, fold
from forecasting.questions import CDF_POINTS, Binary, MultipleChoice, Question
from forecasting.scoring import Submissions
from forecasting.units import Floats, Ints


def assemble(table: Table, cells: Cells) -> list[Submissions]:
    """One `Submissions` for each event. Entry numbers are 1 + the expert's index."""
    order = np.argsort(cells.event, kind="stable")
    ends = np.searchsorted(cells.event[order], np.arange(1, len(cells.events)))
    assembler = _Assembler(table, cells)
    parts = zip(cells.events, np.split(order, ends), strict=True)
    submissions = [assembler.submissions(event, picked) for event, picked in parts]
    table.problems.raise_any()
    return submissions


class _Assembler:
    def __init__(self, table: Table, cells: Cells) -> None:
        self.table, self.cells = table, cells
        self.options, self.cdfs = table.find("option"), table.find("cdf")

    def submissions(self, event: FileEvent, picked: Ints) -> Submissions:
        question = event.question
        if isinstance(question, Binary):
            values = self._binary(picked)
        elif isinstance(question, MultipleChoice):
            picked, values = self._choices(question, picked)
        else:
            values = self._continuous(picked)
        entries, times = self.cells.expert[picked] + 1, self.cells.time[picked]
        return Submissions.sorted(entries, times, self._checked(question, picked, values))

    def _row(self, cell: int) -> int:
        return int(self.table.rows[self.cells.index[cell]])

    def _checked(self, question: Question, picked: Ints, values: Floats) -> Ints:
        try:
            return question.forecasts(values)
        except InvalidInput:
            for cell, forecast in zip(picked, values, strict=True):
                with self.table.problems.at(self._row(cell)):
                    question.forecasts(forecast[None])
            return np.zeros(values.shape, dtype=np.int64)

    def _option_texts(self, picked: Ints) -> list[str]:
        if self.options is None:
            return [""] * len(picked)
        return [
            self.options.values[code]
            for code in self.options.codes[self.cells.index[picked]].tolist()
        ]

    def _binary(self, picked: Ints) -> Floats:
        values = self.cells.probability[picked]
        for place, text in enumerate(self._option_texts(picked)):
            if text and not is_blank(text):
                with self.table.problems.at(self._row(picked[place]), "option"):
                    values[place] = values[place] if truth(text) else 1 - values[place]
        return values[:, None]

    def _choices(self, question: MultipleChoice, picked: Ints) -> tuple[Ints, Floats]:
        """Rows by one expert at one time are one forecast, until an option comes round again."""
        places = {fold(option): place for place, option in enumerate(question.options)}
        cells, firsts = self.cells, []
        forecasts: list[list[float | None]] = []
        open_forecasts: dict[tuple[int, int], list[float | None]] = {}
        authors = zip(cells.expert[picked].tolist(), cells.time[picked].tolist(), strict=True)
        rows = zip(
            picked,
            authors,
            self._option_texts(picked),
            cells.probability[picked].tolist(),
            strict=True,
        )
        for cell, author, text, probability in rows:
            place = places.get(fold(text))
            if place is None:
                cause = f"“{text}” is not one of the options ({', '.join(question.options)})."
                self.table.problems.add(self._row(cell), "option", cause)
                continue
            forecast = open_forecasts.get(author)
            if forecast is None or forecast[place] is not None:
                forecast = open_forecasts[author] = [None] * question.width
                forecasts.append(forecast)
                firsts.append(cell)
            forecast[place] = probability
        values = np.nan_to_num(np.array(forecasts, dtype=float)).reshape(-1, question.width)
        return np.array(firsts, dtype=np.int64), values

    def _continuous(self, picked: Ints) -> Floats:
        values = np.zeros((len(picked), CDF_POINTS))
        for forecast, cell in zip(values, picked, strict=True):
            with self.table.problems.at(self._row(cell), "cdf"):
                points = (self.cdfs[self.cells.index[cell]] if self.cdfs else "").split("|")
                if len(points) != CDF_POINTS:
                    raise InvalidInput(f"This event needs {CDF_POINTS} values joined by |.")
                forecast[:] = [probability_number(point) for point in points]
        return values
