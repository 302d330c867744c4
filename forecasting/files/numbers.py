"""Numbers and probabilities as people type them."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal, TypeAlias

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.table import Column, Table
from forecasting.units import Floats

Scale: TypeAlias = Literal["auto", "fraction", "percent"]

_BLANKS = {"", "na", "n/a", "#n/a", "null", "none", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_SPACING = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(\D|$))")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def _plain(text: str, decimal_mark: str) -> str | None:
    text = _SPACING.sub("", text.replace("\N{MINUS SIGN}", "-"))
    grouping = "," if decimal_mark == "." else "."
    if _GROUPED[decimal_mark].fullmatch(text):
        text = text.replace(grouping, "")
    plain = text.replace(decimal_mark, ".")
    return plain if grouping not in text and _PLAIN.fullmatch(plain) else None


def number_reader(texts: Iterable[str] = (), semicolons: bool = False) -> Callable[[str], str]:
    """Rewrites 1.234,5 or 1,234.5 as 1234.5. `texts` settle what a lone 1,234 means.

    A lone 1.234 is in doubt only in a file with semicolons, which often has decimal commas.
    """
    readings = [(_plain(text, "."), _plain(text, ",")) for text in texts]
    points = any(point and not comma for point, comma in readings)
    commas = any(comma and not point for point, comma in readings)

    def read(text: str) -> str:
        point, comma = _plain(text, "."), _plain(text, ",")
        if point and comma and point != comma:
            if points != commas:
                return point if points else comma
            if commas or semicolons or "," in text:
                raise InvalidInput(
                    f"“{text}” could be {point} or {comma}. Write it as one of those."
                )
        if not (plain := point or comma):
            raise InvalidInput(f"“{text}” is not a number.")
        return plain

    return read


def probability_number(text: str) -> float:
    """The number in `80`, `80 %` or `0,8`. No probability needs a thousands separator."""
    plain = _plain(text.removesuffix("%").strip().replace(",", "."), ".")
    if plain is None:
        raise InvalidInput(f"“{text}” is not a number.")
    return float(plain)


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
