"""Numbers and probabilities as people type them."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Literal, TypeAlias

from forecasting.errors import InvalidInput
from forecasting.language import gettext, numerals
from forecasting.questions.spelling import not_a_number

Scale: TypeAlias = Literal["auto", "fraction", "percent", "each"]

_BLANKS = {"", "na", "nan", "n/a", "#n/a", "null", "none", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE)
# East Asian keyboards type full-width digits and signs.
_AS_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x3A)} | {ord("\N{MINUS SIGN}"): ord("-")}
_FULL_STOP = "\N{IDEOGRAPHIC FULL STOP}"
_SPACED = re.compile(r"[-+]?\d{1,3}([\s'\u2019]\d{3})+([.,]\d*)?")
_FAR_OUTSIDE = 100
"""In widths of a range."""
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def is_name(text: str) -> bool:
    return not is_blank(text) or text in ("Na", "Nan")  # people are called that


def _plain(text: str, decimal_mark: str) -> str | None:
    text = text.translate(_AS_ASCII)
    if _SPACED.fullmatch(text):
        text = re.sub(r"[\s'\u2019]", "", text)
    grouping = "," if decimal_mark == "." else "."
    if _GROUPED[decimal_mark].fullmatch(text):
        text = text.replace(grouping, "")
    plain = text.replace(decimal_mark, ".")
    return plain if grouping not in text and _PLAIN.fullmatch(plain) else None


def _readings(text: str) -> dict[str, str]:
    """What the text comes to under each decimal mark that suits it."""
    readings = {mark: plain for mark in ".," if (plain := _plain(text, mark))}
    if not readings:
        raise not_a_number(text)
    return readings


def _decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that some text leaves in no doubt."""
    suiting = ([mark for mark in ".," if _plain(text, mark)] for text in texts)
    return {marks[0] for marks in suiting if len(marks) == 1}


def _settled(text: str, marks: set[str]) -> str | None:
    """Its one reading, or else the one under the only decimal mark that other texts use."""
    readings = _readings(text)
    if len(set(readings.values())) == 1:
        return readings.popitem()[1]
    return readings[min(marks)] if len(marks) == 1 else None


def _small_and_large(text: str) -> list[str]:
    return sorted(_readings(text).values(), key=lambda plain: abs(float(plain)))


def _in_doubt(text: str) -> InvalidInput:
    small, large = _small_and_large(text)
    small = as_typed(small.rstrip("0").rstrip("."))
    message = gettext("“%(text)s” could be %(small)s or %(large)s. Write it as one of those.")
    return InvalidInput(message % {"text": text, "small": small, "large": large})


def number_reader(texts: Iterable[str] = (), semicolons: bool = False) -> Callable[[str], str]:
    """Rewrites a file's 1.234,5 or 1,234.5 as 1234.5. `texts` settle what a lone 1,234 means.

    A lone 1.234 is in doubt only in a file with semicolons, which often has decimal commas.
    """
    marks = _decimal_marks(texts)

    def read(text: str) -> str:
        if settled := _settled(text, marks):
            return settled
        if marks or semicolons or "," in text:
            raise _in_doubt(text)
        return _readings(text)["."]

    return read


def probability_number(text: str) -> float:
    """The number in `80`, `80 %` or `0,8`. No probability needs a thousands separator."""
    plain = _plain(text.removesuffix("%").strip().replace(",", "."), ".")
    if plain is None:
        raise not_a_number(text)
    return float(plain)


def _from_keyboard(text: str) -> str:
    return text.translate(_AS_ASCII).replace(_FULL_STOP, ".").strip()


def without_unit(text: str, unit: str) -> str:
    """Pages show a number with its event's unit, so people type it too.

    >>> without_unit("2,1 %", "%"), without_unit("$80", "$"), without_unit("5m", "km")
    ('2,1', '80', '5m')
    """
    typed, unit = _from_keyboard(text), _from_keyboard(unit)
    if not unit or unit[0].isdigit() or not any(map(str.isdigit, typed)):
        return text
    return typed.removesuffix(unit).removeprefix(unit).strip()


def typed_percentage(text: str) -> float:
    """
    >>> typed_percentage("12,5 %")
    12.5
    """
    return probability_number(_from_keyboard(text))


def typed_numbers(texts: Sequence[str], within: tuple[float, float] | None = None) -> list[str]:
    """The numbers typed into one form, each spelled plainly. An empty field stays empty.

    1,200 and 1.200 are settled by the other numbers, or else by the range that they should lie
    `within`, if one reading is far outside it. Failing both, 1,200 is 1200, as the site writes
    it, and 1.200 is refused. In German it is the other way round. Spanish groups with spaces, and
    refuses both.

    >>> typed_numbers(["1,200", "1 500,5", ""]), typed_numbers(["1.200"], within=(0, 10))
    (['1.200', '1500.5', ''], ['1.200'])
    >>> typed_numbers(["900", "1,200"])
    ['900', '1200']
    """
    texts = [*map(_from_keyboard, texts)]
    marks, grouping = _decimal_marks(texts), numerals(",") or ","

    def read(text: str) -> str:
        if settled := _settled(text, marks):
            return settled
        small, large = _small_and_large(text)
        is_grouped = grouping in text
        if within and _widths_outside(large, within) > (_FAR_OUTSIDE if is_grouped else 1):
            is_small = not _widths_outside(small, within)
            if is_small or not is_grouped:
                return small
        if is_grouped or (
            within and _widths_outside(small, within) > _widths_outside(large, within)
        ):
            return large
        raise _in_doubt(text)

    return [text and read(text) for text in texts]


def _widths_outside(plain: str, within: tuple[float, float]) -> float:
    low, high = within
    return max(0, low - float(plain), float(plain) - high) / (high - low or 1)


def typed_number(text: str, within: tuple[float, float] | None = None) -> str:
    return typed_numbers([text], within)[0]


def as_typed(plain: str, within: tuple[float, float] | None = None) -> str:
    """A plain number as the language writes it, such that `typed_numbers` reads it back.

    >>> as_typed("1200.5"), as_typed("3.142"), as_typed("1200", within=(0, 10))
    ('1,200.5', '3.1420', '1200')
    """
    is_far = within and _widths_outside(plain, within) > _FAR_OUTSIDE
    text = format(Decimal(plain), "f" if is_far else ",f")
    return numerals(f"{text}0" if "," not in text and _GROUPED[","].fullmatch(text) else text)


def typed_amounts(text: str) -> list[str]:
    """A list of amounts from the largest down, on one line or on several.

    >>> typed_amounts("1,500\\n100, 50 25")
    ['1500', '100', '50', '25']
    """
    amounts = []
    for part in filter(None, map(str.strip, re.split(r"[\n;]|,\s", text))):
        pieces = part.split() if len(part.split()) > 1 else part.split(",")
        is_one = bool(_plain(part, ".") or _plain(part, ","))
        if is_one and len(pieces) > 1 and _could_be_a_list(pieces):
            raise InvalidInput(
                f"“{part}” could be one amount or {len(pieces)}. Put each on a line of its own, "
                "with no spaces or commas."
            )
        amounts += [part] if is_one else pieces
    return typed_numbers([amount for amount in amounts if amount])


def _could_be_a_list(pieces: list[str]) -> bool:
    return all(re.fullmatch("[1-9][0-9]{1,2}", piece) for piece in pieces) and all(
        int(larger) >= int(smaller) for larger, smaller in pairwise(pieces)
    )
