"""Exact probabilities, from running a rule's own code on every branch of its randomness."""

import itertools
import math
from collections.abc import Callable

import numpy as np

from forecasting.randomness import Shape, Source
from forecasting.selection import Play
from forecasting.units import Bools, Floats, Ints

MOST_BRANCHES = 50_000


class TooManyBranches(Exception):
    pass


class Branches:
    """A source whose draw i takes branch i, read as a number with one digit for each choice."""

    def __init__(self, count: int, most: int) -> None:
        self.weights = np.ones(count)
        self.total, self._most = 1, most

    def _digits(self, radix: int, shape: Shape) -> Ints:
        choices = math.prod(shape[1:])
        if radix > 1 and (choices > 64 or self.total * radix**choices > self._most):
            raise TooManyBranches
        places = self.total * radix ** np.arange(choices)
        self.total *= radix**choices
        return (np.arange(len(self.weights))[:, None] // places % radix).reshape(shape)

    def below(self, bounds: int | Ints, shape: Shape) -> Ints:
        digits = self._digits(int(bounds), shape)
        self.weights /= int(bounds) ** math.prod(shape[1:])
        return digits

    def coins(self, chances: Ints, out_of: int) -> Bools:
        heads: Bools = self._digits(2, chances.shape) == 1
        likelihoods = np.where(heads, chances, out_of - chances) / out_of
        self.weights *= likelihoods.reshape(len(self.weights), -1).prod(axis=1)
        return heads

    def permutations(self, length: int, count: int) -> Ints:
        picks = self.below(math.factorial(min(length, 20)), (count,))
        orders: Ints = np.array(list(itertools.permutations(range(length))))[picks]
        return orders

    def log_exponentials(self, shape: Shape) -> Ints:
        raise TooManyBranches


def every_branch(
    play: Callable[[Ints, Source, int], Play],
    losses: Ints,
    most: int = MOST_BRANCHES,
    kind: type[Branches] = Branches,
) -> tuple[Play, Floats]:
    """One draw for each way that chance can fall, and the probability of each.

    >>> from forecasting.rules import make_rule
    >>> from forecasting.units import loss_matrix
    >>> draws, weights = every_branch(make_rule("elf").play, loss_matrix([[0.25, 0.36]]))
    >>> (weights @ draws.win_shares()).round(9).tolist()
    [0.555, 0.445]
    """
    counter = kind(1, most)
    play(losses, counter, 1)
    branches = kind(counter.total, most)
    return play(losses, branches, counter.total), branches.weights
