"""Model fields that hold a flat NumPy array, as little-endian 8-byte numbers."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from django.db import models
from django.db.models.functions import Substr
from numpy.typing import ArrayLike

from forecasting.units import Floats, Ints

_Set = TypeVar("_Set", contravariant=True)
_Get = TypeVar("_Get", covariant=True)

if TYPE_CHECKING:
    from django.db.models import Field as _Field
else:

    class _Field(models.BinaryField, Generic[_Set, _Get]):
        """Django's stubs make `Field` generic, and fix `BinaryField` to bytes."""


def pack(values: ArrayLike) -> bytes:
    """What an `IntsField` stores, for rows that are written past the ORM."""
    return np.asarray(values, dtype="<i8").tobytes()


def unpack(blob: bytes | memoryview) -> Ints:
    return np.frombuffer(blob, dtype="<i8")


class _ArrayField(_Field[_Set, _Get]):
    """Empty by default. Test an array with `.size`, in templates too: it has no truth value."""

    dtype: str

    def has_default(self) -> bool:
        return True

    def get_default(self) -> Any:
        return None if self.null else np.empty(0, self.dtype)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return None if value is None else np.frombuffer(value, self.dtype)

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else np.asarray(value, self.dtype).tobytes()


class IntsField(_ArrayField[_Set, _Get]):
    _pyi_private_set_type: ArrayLike
    _pyi_private_get_type: Ints
    _pyi_lookup_exact_type: None
    dtype = "<i8"


class FloatsField(_ArrayField[_Set, _Get]):
    _pyi_private_set_type: ArrayLike
    _pyi_private_get_type: Floats
    _pyi_lookup_exact_type: None
    dtype = "<f8"


def as_bytes(column: str) -> Any:
    """An array column as it is stored, for a caller that joins many rows into one array."""
    return models.ExpressionWrapper(models.F(column), models.BinaryField())


def ints_slice(column: str, start: int, count: int = 1) -> Substr:
    """Part of an array, cut out by the database."""
    return Substr(column, 8 * start + 1, 8 * count, output_field=IntsField())  # type: ignore[arg-type]


def padded(values: Ints, length: int) -> Ints:
    return np.concatenate([values, np.zeros(length - len(values), dtype=np.int64)])
