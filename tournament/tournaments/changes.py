"""Changes name only the fields that they change, so that two at once do not undo each other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from forecasting.errors import InvalidInput

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Value = TypeVar("Value", bound="DataclassInstance")


class ChangedMeanwhile(InvalidInput):
    """Between a request's reading of something and its lock."""

    def __init__(self, field: str | None = None) -> None:
        super().__init__(
            "Someone else changed this at the same moment, so nothing was saved. "
            "Send the form again to see what changed.",
            field,
        )


def differences(before: Value, after: Value) -> dict[str, Any]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


def applied(current: Value, fields: Mapping[str, Any], original: Value | None = None) -> Value:
    """Refuses to overwrite a value other than the one that the person had `original`."""
    result = replace(current, **fields)
    for name in differences(current, result):
        if original and getattr(original, name) != getattr(current, name):
            raise ChangedMeanwhile(name)
    return result
