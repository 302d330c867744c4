"""A file's probabilities: which cells hold one, and whether 1 is 1% or 100%."""

import re
from collections.abc import Iterator

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.cells import Cells, Picked
from forecasting.files.numbers import is_blank, probability_number
from forecasting.files.reading import InDoubt, answer
from forecasting.files.roles import leave_out
from forecasting.files.text import listed, quoted
from forecasting.language import gettext
from forecasting.questions import Continuous
from forecasting.units import Bools, Floats

_PERCENT = answer("All run from 0 to 100", "scale", "percent")
_FRACTION = answer("All without a % sign run from 0 to 1", "scale", "fraction")
_EACH = answer("Each expert has a scale of their own", "scale", "each")
_HOLDING = ("probability", "forecast")
_MOST_ASKED, _MOST_BLAMED, _SMALL = 3, 1000, 10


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
            raise InvalidInput(gettext("%(text)s is not a probability.") % {"text": text})
        return value

    def _blame(self, causes: dict[int, InvalidInput]) -> None:
        texts = self._table.texts
        # A few odd values may be a mark for no forecast. Many are mistakes.
        if len(causes) <= _MOST_ASKED:
            for code, cause in causes.items():
                label = f"{quoted(texts[code])} means no forecast"
                causes[code] = InDoubt(str(cause), answer(label, "blank", texts[code]))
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
        vote = (bare > 1).astype(float) - ((bare > 0) & (bare < 1))
        by_expert = self._sums(vote, "expert", len(people))
        is_percent = bool(by_expert.sum() > 0)
        if scale == "each":
            return np.where(by_expert == 0, is_percent, by_expert > 0)
        if (by_expert > 0).any() and (by_expert < 0).any():
            self._ask_about_experts(by_expert)
        elif is_percent:
            self._ask_if_small(bare, vote)
        else:
            self._ask_if_unclear(bare[is_used])
        self._table.problems.raise_any()
        if np.isfinite(bare).any():
            self._table.note(f"Probabilities run from 0 to {100 if is_percent else 1}.")
        return np.full(len(people), is_percent)

    def _ask_about_experts(self, by_expert: Floats) -> None:
        fractions, percents = np.flatnonzero(by_expert < 0), np.flatnonzero(by_expert > 0)
        few = min(fractions, percents, key=len)
        theirs, others = (1, 100) if few is fractions else (100, 1)
        names = listed([quoted(self._cells.people[index].name) for index in few.tolist()])
        text = f"The numbers of {names} seem to run from 0 to {theirs}, and the rest to {others}."
        self._table.problems.ask(text, _EACH, _PERCENT)

    def _sums(self, weights: Floats, by: str, count: int) -> Floats:
        sums = np.zeros(count)
        for picked in self._all():
            np.add.at(sums, getattr(picked, by), weights[picked.code])
        return sums

    def _ask_if_small(self, bare: Floats, vote: Floats) -> None:
        """Of columns of fractions among percentages, and of picks, ranks and ratings."""
        # 0 and 10 are usual percentages. One number that no rating could be clears its column.
        could_rate = np.isnan(self._numbers) | ((bare <= _SMALL) & (bare % 1 == 0))
        rating = np.where(could_rate, bare % 10 > 0, -np.inf)
        table, width = self._table, self._table.cells.shape[1]
        votes, ratings = (self._sums(each, "place", width) for each in (vote, rating))
        is_odd = (votes < -1) | (ratings >= (1 if ratings.sum() > 0 else 3))
        if odd := [column for column in table.columns if is_odd[column.place]]:
            question = gettext(
                "Are the numbers in %(columns)s percentages? They are small for that."
            ) % {"columns": listed(odd)}
            table.problems.ask(question, *[leave_out(*odd)] * (odd[0].role == "forecast"), _PERCENT)

    def _ask_if_unclear(self, bare: Floats) -> None:
        headers = [it.header for it in self._table.columns if it.role in _HOLDING]
        in_headers = bool(headers) and all(re.search("(?i)%|percent", header) for header in headers)
        has_fractions = ((bare > 0) & (bare < 1)).any()
        if has_fractions and (in_headers or self._has_sign.any()):
            question = gettext(
                "It has a %(sign)s sign, and also numbers below 1 without one, "
                "so 1 could mean 1%% or 100%%. Which?"
            )
        elif (bare == 1).any() and not has_fractions and not self._is_exact:
            question = gettext(
                "It has only 0 and 1 without a %(sign)s sign, so 1 could mean 1%% or 100%%. Which?"
            )
        else:
            return
        self._table.problems.ask(question % {"sign": "%"}, _PERCENT, _FRACTION)

    def of(self, picked: Picked) -> tuple[Picked, Floats]:
        """The cells that hold a probability, and those from 0 to 1."""
        picked = picked.where(~np.isnan(self._numbers[picked.code]))
        is_percent = self._has_sign[picked.code] | self._is_percent[picked.expert]
        values = self._numbers[picked.code] / np.where(is_percent, 100, 1)
        if len(above := np.flatnonzero(values > 1)):
            text = self._table.texts[picked.code[above[0]]]
            message = gettext("%(text)s is above 1, among probabilities from 0 to 1.")
            cause = InDoubt(message % {"text": text}, _PERCENT)
            self._table.problems.add(int(self._table.rows[picked.indexes[above[0]]]), None, cause)
        return picked, values.clip(max=1)
