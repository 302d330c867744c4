import re


def printable(text: str) -> str:
    """Text from a file must not move a terminal's cursor or change its colours."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)
