"""The two sources of random numbers. Every rule is written once and takes either."""

import hashlib
import math
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from forecasting.units import Bools, Ints

Shape: TypeAlias = tuple[int, ...]

NOISE_UNIT = 10**9
_EXACT = Context(prec=50)
# Floating point is wrong by under 1e-5 of a noise unit; nearer a whole number, `decimal` decides.
_ROUNDING_MARGIN = 1e-4


class Source(Protocol):
    def below(self, bounds: int | Ints, shape: Shape) -> Ints:
        """Uniform integers from 0 up to, and without, `bounds`."""

    def coins(self, chances: Ints, out_of: int) -> Bools:
        """One coin for each element, true with probability `chances / out_of`."""

    def permutations(self, length: int, count: int) -> Ints:
        """`count` rows, each a uniform order of 0 to `length` - 1."""

    def log_exponentials(self, shape: Shape) -> Ints:
        """ln(E) in billionths, for standard exponential E."""


class AuditableStream:
    """SHAKE-256 mapped by integer arithmetic: the same on every machine, for ever.

    docs/receipts.md specifies it byte for byte.
    """

    def __init__(self, secret: bytes, draw_id: str, beacon: bytes = b"") -> None:
        seed = f"truecast/1\n{secret.hex()}\n{draw_id}\n{beacon.hex()}"
        self._shake = hashlib.shake_256(seed.encode())
        self._output = b""
        self._used = 0

    def words(self, count: int) -> NDArray[np.uint64]:
        start, self._used = self._used, self._used + 8 * count
        if self._used > len(self._output):
            # hashlib restarts the output on each call, so ask for more than is needed now.
            self._output = self._shake.digest(5 * self._used // 2 + 1024)
        return np.frombuffer(self._output, ">u8", count, start).astype(np.uint64)

    def below(self, bounds: int | Ints, shape: Shape) -> Ints:
        sizes = np.asarray(bounds, dtype=np.uint64)
        # Words above the last whole multiple of the bound would favour small values.
        largest = ~(np.negative(sizes) % sizes)
        words = self.words(math.prod(shape)).reshape(shape)
        while (rejected := words > largest).any():
            words[rejected] = self.words(int(rejected.sum()))
        return (words % sizes).astype(np.int64)

    def coins(self, chances: Ints, out_of: int) -> Bools:
        return self.below(out_of, chances.shape) < chances

    def permutations(self, length: int, count: int) -> Ints:
        return np.argsort(self.words(count * length).reshape(count, length), kind="stable")

    def log_exponentials(self, shape: Shape) -> Ints:
        numerators = 2 * (self.words(math.prod(shape)) >> 12) + 1
        noise = NOISE_UNIT * np.log(-np.log(numerators / 2**53))
        floors = np.floor(noise).astype(np.int64)
        for index in np.flatnonzero(abs(noise - noise.round()) < _ROUNDING_MARGIN):
            floors[index] = exact_log_exponential(int(numerators[index]))
        return floors.reshape(shape)


def exact_log_exponential(numerator: int) -> int:
    """floor(1e9 ln(-ln u)) for u = numerator / 2^53, with correctly rounded logarithms."""
    exponential = _EXACT.minus(_EXACT.ln(Decimal(numerator / 2**53)))
    scaled = _EXACT.multiply(_EXACT.ln(exponential), NOISE_UNIT)
    return int(scaled.to_integral_value(ROUND_FLOOR))


class Simulation:
    """NumPy's generator. Its output may change between versions: never use it for a real draw."""

    def __init__(self, seed: int | None = None) -> None:
        self.generator = np.random.default_rng(seed)

    def below(self, bounds: int | Ints, shape: Shape) -> Ints:
        return self.generator.integers(bounds, size=shape)

    def coins(self, chances: Ints, out_of: int) -> Bools:
        return self.generator.uniform(0, out_of, chances.shape) < chances

    def permutations(self, length: int, count: int) -> Ints:
        orders = np.tile(np.arange(length), (count, 1))
        return self.generator.permuted(orders, axis=1, out=orders)

    def log_exponentials(self, shape: Shape) -> Ints:
        return (-NOISE_UNIT * self.generator.gumbel(size=shape)).astype(np.int64)
