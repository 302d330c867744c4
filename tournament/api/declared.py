"""The API's shapes for what the actions declare as dataclasses."""

from typing import Any, get_type_hints

import msgspec
from msgspec import UNSET, UnsetType

from tournament.api.endpoint import Input


def shown_fields(declaration: type, *without: str) -> type:
    """A base for a reply that has each of its fields."""
    hints = get_type_hints(declaration, include_extras=True)
    fields = [(name, hint) for name, hint in hints.items() if name not in without]
    return msgspec.defstruct(f"{declaration.__name__}Fields", fields, kw_only=True)


def optional_fields(declaration: type) -> type:
    """A base for a request that may set any of its fields."""
    hints = get_type_hints(declaration, include_extras=True)
    fields: list[Any] = [(name, hint | UnsetType, UNSET) for name, hint in hints.items()]
    return msgspec.defstruct(f"{declaration.__name__}Change", fields, bases=(Input,), kw_only=True)
