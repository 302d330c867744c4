"""Columns of probabilities."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.numbers import Scale, _plain, is_blank, probability_number
from forecasting.files.table import Column, Table
from forecasting.units import Floats


def holds_numbers(column: Column) -> bool:
    return any(
        _plain(value.removesuffix("%").strip().replace(",", "."), ".") for value in column.values
    )


def read_probabilities(
    table: Table, columns: Sequence[Column], scale: Scale, blanks: Collection[str]
) -> list[Floats]:
    """Each column from 0 to 1, with NaN for no forecast. One scale holds for the whole file."""
    blank_words = {blank.casefold() for blank in blanks}

    def number(text: str) -> float:
        if is_blank(text) or text.casefold() in blank_words:
            return np.nan
        value = probability_number(text)
        if f"{value:g}" in blank_words:
            return np.nan
        if not 0 <= value <= 100:
            raise InvalidInput(
                f"{text} is not a probability. If it means “no forecast”, say so (--blank={text})."
            )
        return value

    numbers = [np.array(table.parse(column, number, np.nan), dtype=float) for column in columns]
    if scale == "auto":
        scale = _infer_scale(table, columns, numbers)

    def scaled(text: str) -> float:
        value = known[text] / (100 if scale == "percent" or text.endswith("%") else 1)
        if value > 1:
            raise InvalidInput(
                f"{text} is above 1, in a file of probabilities from 0 to 1. "
                "If they are all percentages, say so (--scale percent)."
            )
        return value

    probabilities = []
    for column, values in zip(columns, numbers, strict=True):
        known: dict[str, float] = dict(zip(column.values, values.tolist(), strict=True))
        probabilities.append(np.array(table.parse(column, scaled, np.nan))[column.codes])
    return probabilities


def _infer_scale(table: Table, columns: Sequence[Column], numbers: list[Floats]) -> Scale:
    signed = all(re.search(r"%|percent", column.header, re.IGNORECASE) for column in columns)
    above_one = fractions = ones = 0
    for column, values in zip(columns, numbers, strict=True):
        has_sign = np.array([text.endswith("%") for text in column.values], dtype=bool)
        signed |= bool(has_sign.any())
        bare = np.where(has_sign, np.nan, values)[column.codes]
        above_one += int((bare > 1).sum())
        fractions += int(((bare > 0) & (bare < 1)).sum())
        ones += int((bare == 1).sum())
    if above_one > fractions:
        return "percent"
    if (signed and fractions) or (ones and not fractions):
        table.problems.raise_any()
        seen = "a % sign and also numbers below 1 without one" if fractions else "only 0 and 1"
        raise InvalidInput(
            f"{table.name} has {seen}, so 1 could mean 1% or 100%. "
            "Say which (--scale percent or --scale fraction)."
        )
    return "fraction"
