"""When two pieces of text are the same name."""

import re
import unicodedata


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b")
    # An export puts an apostrophe before text that a spreadsheet would run.
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def fold(text: str) -> str:
    """What is left of a name when case and spacing are ignored."""
    return " ".join(text.split()).casefold()


# Letters with a stroke, and ligatures, which Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def searchable(text: str) -> str:
    """What is left for a search, which also ignores accents.

    >>> searchable("José  Müller, Łukasz Strøm, Đức Weiß")
    'jose muller, lukasz strom, duc weiss'
    """
    if text.isascii():
        return fold(text)
    letters = fold(unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
