"""A large contest's forecasts in little memory."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from forecasting.scoring import Submissions
from forecasting.units import Ints


class PackedSubmissions(Sequence[Submissions]):
    """Each event's forecasts, kept in the narrowest integers: a quarter of the memory."""

    def __init__(self) -> None:
        self._arrays: list[list[NDArray[Any]]] = []

    def append(self, given: Submissions) -> None:
        self._arrays.append([*map(_narrowed, (given.entries, given.times, given.values))])

    def renumber(self, numbers: Ints) -> None:
        for arrays in self._arrays:
            arrays[0] = _narrowed(numbers[arrays[0]])

    def part(self, index: int, rows: slice) -> Submissions:
        return Submissions(*(array[rows].astype(np.int64) for array in self._arrays[index]))

    def __len__(self) -> int:
        return len(self._arrays)

    @overload
    def __getitem__(self, index: int) -> Submissions: ...
    @overload
    def __getitem__(self, index: slice) -> list[Submissions]: ...
    def __getitem__(self, index: int | slice) -> Submissions | list[Submissions]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return self.part(index, slice(None))


def _narrowed(array: Ints) -> NDArray[Any]:
    if array.size < 100:
        return array
    low, high = array.min(), array.max()
    if low == high:
        return np.broadcast_to(low, array.shape)
    return array.astype(np.min_scalar_type(high)) if low >= 0 else array
