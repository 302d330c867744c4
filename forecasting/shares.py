"""What the rules that keep a probability for each expert share. These use floating point."""

import numpy as np

from forecasting.randomness import NOISE_UNIT, Shape, Source
from forecasting.selection import Play
from forecasting.units import Floats, Ints

_STEPS = 2**52


def uniforms(source: Source, shape: Shape) -> Floats:
    return source.below(_STEPS, shape) / _STEPS


def raffle(shares: Floats, source: Source, draws: int) -> Play:
    """Rankings sampled without replacement, in proportion to `shares`."""
    handicaps: Ints = (-NOISE_UNIT * np.log(shares.clip(1e-300))).astype(np.int64)
    return Play(handicaps + source.log_exponentials((draws, shares.shape[-1])))
