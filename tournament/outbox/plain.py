"""Users' text for places that have no escaping, such as a mail's subject or a calendar."""

import re
import unicodedata

# Joiners stay: Persian and emoji need them.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_BREAKING_SPACES = re.compile(r"[^\S\u00a0\u202f]+")


def plain_text(text: str) -> str:
    """Without the characters that reorder text or command a terminal. Line feeds stay."""
    return _CONTROLS.sub(" ", _DIRECTION_MARKS.sub("", text))


def plain_line(text: str) -> str:
    """With only one kind of space, so that names which look the same are the same."""
    return " ".join(plain_text(text).split())


def plain_sentence(text: str) -> str:
    """One line too, but a translation's no-break spaces stay, as in "70 %"."""
    return _BREAKING_SPACES.sub(" ", plain_text(text)).strip()


def visible_only(address: str) -> str:
    """Without the marks of no width that copying from a mail program adds."""
    return "".join(it for it in address if unicodedata.category(it) != "Cf").strip()
