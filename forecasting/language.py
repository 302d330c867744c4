"""The language of the library's sentences and numbers. It is English, but on the site's pages.

The functions have gettext's names, so that Django's `makemessages` finds their texts.
"""

from collections.abc import Callable, Mapping
from gettext import NullTranslations
from typing import Protocol, TypeAlias

Marks: TypeAlias = Mapping[int, str]
"""For `str.translate`: what a language writes for the English "," and "." in a number."""


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...


_translator: Translator = NullTranslations()
_marks: Callable[[], Marks] = dict


def follow(translator: Translator, marks: Callable[[], Marks]) -> None:
    """The site calls this once, with what answers in the language of each request."""
    global _translator, _marks
    _translator, _marks = translator, marks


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
    return english.translate(_marks())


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
    # Translators: a percentage, such as 12%. Keep %% for the sign.
    return gettext("%(number)s%%") % {"number": numerals(english)}
