"""When two pieces of text are the same name."""

import unicodedata


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b")
    # An export puts an apostrophe before text that a spreadsheet would run.
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def fold(text: str) -> str:
    """What is left of a name when case and spacing are ignored."""
    return " ".join(text.split()).casefold()
