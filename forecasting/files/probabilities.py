"""A file's probabilities: which cells hold one, and whether 1 is 1% or 100%. Which?"""

import re
from collections.abc import Iterator

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.cells import Cells, Picked
from forecasting.files.numbers import is_blank, probability_number
from forecasting.files.reading import InDoubt, answer
from forecasting.files.text import listed, quoted
from forecasting.questions import Continuous
from forecasting.units import Bools, Floats, Ints

_PERCENT = answer("All run from 0 to 100", "scale", "percent")
_FRACTION = answer("All without a % sign run from 0 to 1", "scale", "fraction")
_EACH = answer("Each expert has a scale of their own", "scale", "each")
_MOST_ASKED, _MOST_BLAMED = 3, 1000


class Probabilities:
    """Each distinct text is parsed once. The arrays here go by a text's code."""

    def __init__(self, cells: Cells) -> None:
        self._cells, self._table = cells, cells.table
        is_used = np.zeros(len(self._table.texts), dtype=bool)
        for picked in self._all():
            is_used[picked.code] = True
        self._numbers = np.full(len(is_used), np.nan)
        self._has_sign = np.zeros(len(is_used), dtype=bool)
        self._is_exact = False
        self._blanks = {blank.casefold() for blank in self._table.layout.blanks}
        causes: dict[int, InvalidInput] = {}
        for code in np.flatnonzero(is_used).tolist():
            try:
                self._numbers[code] = self._number(text := self._table.texts[code])
                self._has_sign[code] = text.endswith("%")
                self._is_exact |= text.startswith("1.000")
            except InvalidInput as error:
                causes[code] = error.with_traceback(None)
        self._blame(causes)
        self._table.problems.raise_any()
        self._is_percent = self._scales(is_used)

    def _all(self) -> Iterator[Picked]:
        for place, event in enumerate(self._cells.events):
            if not isinstance(event.question, Continuous):
                yield self._cells.of(place)

    def _number(self, text: str) -> float:
        if is_blank(text) or text.casefold() in self._blanks:
            return np.nan
        value = probability_number(text)
        if f"{value:g}" in self._blanks:
            return np.nan
        if not 0 <= value <= 100:
            raise InvalidInput(f"{text} is not a probability.")
        return value

    def _blame(self, causes: dict[int, InvalidInput]) -> None:
        texts = self._table.texts
        # A few odd values may be a mark for no forecast. Many are mistakes.
        if len(causes) <= _MOST_ASKED:
            for code, cause in causes.items():
                no_forecast = answer(
                    f"{quoted(texts[code])} means no forecast", "blank", texts[code]
                )
                causes[code] = InDoubt(str(cause), no_forecast)
        names, blamed = {column.place: column.name for column in self._table.columns}, 0
        for picked in self._all() if causes else ():
            bad = picked.where(np.isin(picked.code, list(causes)[:_MOST_BLAMED]))
            for index, place, code in zip(
                *(each[:_MOST_BLAMED].tolist() for each in bad[:3]), strict=True
            ):
                self._table.problems.add(int(self._table.rows[index]), names[place], causes[code])
            if (blamed := blamed + len(bad.code)) > _MOST_BLAMED:
                return

    def _scales(self, is_used: Bools) -> Bools:
        """For each expert, whether a number with no sign is a percentage."""
        people, scale = self._cells.people, self._table.layout.scale
        if scale in ("percent", "fraction"):
            return np.full(len(people), scale == "percent")
        bare = np.where(self._has_sign, np.nan, self._numbers)
        # A number above 1 speaks for percentages, and one between 0 and 1 against.
        vote = (bare > 1).astype(np.int64) - ((bare > 0) & (bare < 1))
        by_expert, by_column = np.zeros(len(people)), np.zeros(self._table.cells.shape[1])
        for picked in self._all():
            np.add.at(by_expert, picked.expert, votes := vote[picked.code].astype(float))
            np.add.at(by_column, picked.place, votes)
        is_percent = bool(by_expert.sum() > 0)
        if scale == "each":
            return np.where(by_expert == 0, is_percent, by_expert > 0)
        if (by_expert > 0).any() and (by_expert < 0).any():
            self._ask_about_experts(by_expert)
        elif is_percent and (
            odd := [each for each in self._table.columns if by_column[each.place] < -1]
        ):
            question = f"Most numbers run from 0 to 100, but those in {listed(odd)} stay below 1."
            self._table.problems.ask(f"{question} Mend them, unless they are that small.", _PERCENT)
        elif not is_percent:
            self._ask_if_unclear(bare[is_used])
        self._table.problems.raise_any()
        if np.isfinite(bare).any():
            self._table.note(f"Probabilities run from 0 to {100 if is_percent else 1}.")
        return np.full(len(people), is_percent)

    def _ask_about_experts(self, by_expert: Floats) -> None:
        fractions, percents = np.flatnonzero(by_expert < 0), np.flatnonzero(by_expert > 0)
        few, theirs, others = (
            (fractions, 1, 100) if len(fractions) <= len(percents) else (percents, 100, 1)
        )
        names = listed([quoted(self._cells.people[index].name) for index in few.tolist()])
        self._table.problems.ask(
            f"The numbers of {names} seem to run from 0 to {theirs}, and the others' to {others}.",
            _EACH,
            _PERCENT,
        )

    def _ask_if_unclear(self, bare: Floats) -> None:
        headers = [
            column.header
            for role in ("probability", "forecast")
            for column in self._table.with_role(role)
        ]
        in_headers = bool(headers) and all(re.search("(?i)%|percent", header) for header in headers)
        has_fractions = ((bare > 0) & (bare < 1)).any()
        if has_fractions and (in_headers or self._has_sign.any()):
            seen = "a % sign, and also numbers below 1 without one"
        elif (bare == 1).any() and not has_fractions and not self._is_exact:
            seen = "only 0 and 1 without a % sign"
        else:
            return
        self._table.problems.ask(
            f"It has {seen}, so 1 could mean 1% or 100%. Which?", _PERCENT, _FRACTION
        )

    def of(self, picked: Picked) -> tuple[Picked, Floats]:
        """The cells that hold a probability, and those from 0 to 1."""
        picked = picked.where(~np.isnan(self._numbers[picked.code]))
        is_percent = self._has_sign[picked.code] | self._is_percent[picked.expert]
        values = self._numbers[picked.code] / np.where(is_percent, 100, 1)
        if len(above := np.flatnonzero(values > 1)):
            text = self._table.texts[picked.code[above[0]]]
            cause = InDoubt(f"{text} is above 1, among probabilities from 0 to 1.", _PERCENT)
            self._table.problems.add(self._rows(picked.indexes[above[:1]]), None, cause)
        return picked, values.clip(max=1)

    def _rows(self, indexes: Ints) -> list[int]:
        rows: list[int] = self._table.rows[indexes].tolist()
        return rows
