"""What a change came to, field by field."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any

import msgspec
from django.utils.text import Truncator

from forecasting import limits

_MOST_CHARACTERS = 2000
_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?] )|(?<=[\n。])")


class Difference(msgspec.Struct, frozen=True):
    """The values are as JSON holds them, so that the log stays readable when types change."""

    field: str
    before: Any
    after: Any
    event: int | None = None
    """The number of the event that has the field. None is the tournament."""


def differences_between(
    before: object, after: object, event: int | None = None
) -> list[Difference]:
    """Of two mappings, or two records of one type. A field that either lacks is left out."""
    old: Mapping[str, Any] = msgspec.to_builtins(before)
    new: Mapping[str, Any] = msgspec.to_builtins(after)
    return [
        Difference(field, *_excerpts(old[field], value), event)
        for field, value in new.items()
        if old.get(field, value) != value
    ]


def _excerpts(before: Any, after: Any) -> tuple[Any, Any]:
    """Long texts lose the sentences that both start with, and those that both end with."""
    are_texts = isinstance(before, str) and isinstance(after, str)
    if not are_texts or max(len(before), len(after)) <= limits.TITLE_CHARACTERS:
        return before, after
    old, new = _AFTER_A_SENTENCE.split(before), _AFTER_A_SENTENCE.split(after)
    start = _count_shared(old, new)
    end = _count_shared(reversed(old[start:]), reversed(new[start:]))

    def excerpt(sentences: list[str]) -> str:
        middle = "".join(sentences[start : len(sentences) - end])
        return Truncator("… " * bool(start) + middle + "…" * bool(end)).chars(_MOST_CHARACTERS)

    return excerpt(old), excerpt(new)


def _count_shared(old: Iterable[str], new: Iterable[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
