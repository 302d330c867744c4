"""The language of the library's sentences and numbers. It is English, but on the site's pages.

The functions have gettext's names, so that Django's `makemessages` finds their texts.
"""

from collections.abc import Callable, Mapping
from gettext import NullTranslations
from typing import NamedTuple, Protocol


class Numbers(NamedTuple):
    """How a language writes them. It comes in one piece, since a chart has hundreds."""

    marks: Mapping[int, str] = {}
    """For `str.translate`: what stands for the English comma and point."""
    percentage: str = "%(number)s%%"


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...


_translator: Translator = NullTranslations()
_numbers: Callable[[], Numbers] = Numbers


def follow(translator: Translator, numbers: Callable[[], Numbers]) -> None:
    """The site calls this once, with what answers in the language of each request."""
    global _translator, _numbers
    _translator, _numbers = translator, numbers


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translator.ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    return _translator.pgettext(context, message)


def gettext_noop(message: str) -> str:
    """Marks a text that `gettext` is given later."""
    return message


def numerals(english: str) -> str:
    """A formatted number, with the language's marks: "1,234.5" is "1.234,5" in German."""
    return english.translate(_numbers().marks)


def whole(number: float) -> str:
    """
    >>> whole(1462)
    '1,462'
    """
    return numerals(f"{number:,.0f}")


def percentage(english: str) -> str:
    """
    >>> percentage("<0.1")
    '<0.1%'
    """
    numbers = _numbers()
    return numbers.percentage % {"number": english.translate(numbers.marks)}
