"""When two pieces of text are the same name, and how a message lists names."""

import re
import unicodedata
from collections.abc import Sequence

from forecasting.language import gettext, ngettext, whole

# An export puts an apostrophe before text that a spreadsheet would run.
_GUARDED = re.compile(r"'+\s*[=+\-@]")


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b")
    return text[1:] if _GUARDED.match(text) else text


def fold(text: str) -> str:
    """What is left of a name when case and spacing are ignored."""
    return " ".join(text.split()).casefold()


def header_key(header: str) -> str:
    """`Submitted At (UTC)` and `submitted_at` have the same key."""
    return re.sub(r"\([^()]*\)|[\W_]", "", header).casefold()


def quoted(name: str) -> str:
    return f"“{name}”" if len(name) <= 60 else f"“{name[:59]}…”"


def listed(items: Sequence[object], most: int = 5) -> str:
    """
    >>> listed([1, 2, 3]), listed([1, 2, 3, 4], most=2)
    ('1, 2 and 3', '1, 2 and 2 more')
    >>> listed(["Reed, Ada", "Ek, Bo", "Wei"])
    'Reed, Ada; Ek, Bo and Wei'
    """
    words = [str(item) for item in items[:most]]
    joined = ("; " if any(", " in word for word in words) else ", ").join
    if len(items) > most:
        parts = {"items": joined(words), "count": whole(len(items) - most)}
        return gettext("%(items)s and %(count)s more") % parts
    if len(words) < 2:
        return "".join(words)
    return gettext("%(items)s and %(last)s") % {"items": joined(words[:-1]), "last": words[-1]}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def rows_named(rows: Sequence[int], most: int = 5) -> str:
    words = ngettext("row %(numbers)s", "rows %(numbers)s", len(rows))
    return words % {"numbers": listed(rows, most)}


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
