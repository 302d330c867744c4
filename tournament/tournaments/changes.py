"""Changes name only the fields that they change, so that two at once do not undo each other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from forecasting.errors import InvalidInput

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Value = TypeVar("Value", bound="DataclassInstance")


class ChangedMeanwhile(InvalidInput):
    def __init__(self, field: str | None = None, value: object = None) -> None:
        super().__init__(
            "This was changed while your form was open, so nothing was saved. "
            "Send the form again to replace that change with yours.",
            field,
        )
        self.current = {field: value}


def differences(before: Value, after: Value) -> dict[str, Any]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


def applied(current: Value, fields: Mapping[str, Any], original: Value | None = None) -> Value:
    """Refuses to overwrite a value other than the one that the person had `original`."""
    result = replace(current, **fields)
    for name in differences(current, result):
        if original and getattr(original, name) != getattr(current, name):
            raise ChangedMeanwhile(name, getattr(current, name))
    return result
