"""What a change came to, field by field."""

from collections.abc import Mapping
from typing import Any

import msgspec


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
    """Of two mappings or records of one type. A field that either lacks is left out."""
    old: Mapping[str, Any] = msgspec.to_builtins(before)
    new: Mapping[str, Any] = msgspec.to_builtins(after)
    return [
        Difference(field, old[field], value, event)
        for field, value in new.items()
        if old.get(field, value) != value
    ]
