import math
from dataclasses import dataclass
from decimal import Context, Decimal

import numpy as np

from forecasting.bankrolls import Bankrolls, run_market
from forecasting.language import gettext_noop
from forecasting.parameters import Parameter
from forecasting.randomness import NOISE_UNIT, Source
from forecasting.selection import LossTable, Play, Rule, Setting, Truthfulness
from forecasting.shares import uniforms
from forecasting.units import CERTAIN, Floats, Ints

# Above 1 a bankroll could fall below 0. Raising the stake buys edge with larger lies.
STAKE = Parameter(
    "stake",
    "How much of a bankroll rides on each event. A lower stake spreads the prize more evenly. "
    "By default it is 7 divided by the square root of the number of events, up to 0.9.",
    most=900_000,
)

_LN_2 = 693_147_181
_EXACT = Context(prec=50)
_ROUNDING_MARGIN = 1e-4


def default_stake(events: int) -> int:
    """min(0.9, 7 / sqrt(T)) in millionths, rounded down in whole numbers.

    >>> default_stake(50), default_stake(196)
    (900000, 500000)
    """
    return min(STAKE.most, math.isqrt((7 * CERTAIN) ** 2 // max(1, events)))


def _logarithms(bankrolls: Bankrolls) -> Ints:
    """In billionths. Machines' logarithms differ in the last bit, so `decimal` has close calls."""
    mantissas, exponents = bankrolls.scientific()
    distinct, places = np.unique(mantissas, return_inverse=True)
    logarithms = NOISE_UNIT * np.log(distinct)
    floors = np.floor(logarithms).astype(np.int64)
    for index in np.flatnonzero(abs(logarithms - logarithms.round()) < _ROUNDING_MARGIN):
        floors[index] = math.floor(_EXACT.multiply(_EXACT.ln(Decimal(distinct[index])), NOISE_UNIT))
    return floors[places] + _LN_2 * exponents


@dataclass(frozen=True)
class Market(Rule):
    """A raffle with bankrolls as tickets: Freeman et al.'s weighted-score update, at a high stake.

    An honest report is exactly best for the next bankroll. Later trials compound it, and not
    quite in a straight line, so a small lie can gain a little: docs/market.md says how much.
    """

    name = "market"
    title = gettext_noop("Market")
    truthfulness = Truthfulness.APPROXIMATE
    summary = gettext_noop(
        "Everyone starts with a bankroll of 1,000 points. On each event, those who forecast "
        "better than the market win points from those who forecast worse. A draw picks an expert "
        "with a chance in proportion to their bankroll."
    )
    parameters = (STAKE,)
    order_matters = True

    stake: int = STAKE.most
    """In millionths."""

    @classmethod
    def defaults(cls, setting: Setting) -> dict[str, int]:
        return {"stake": default_stake(setting.rounds)}

    def bankrolls(self, losses: LossTable) -> Bankrolls:
        return run_market(losses, self.stake)

    def exact_odds(self, losses: Ints) -> Floats:
        return self.bankrolls(losses).shares

    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        # Sorting by ln(E / bankroll) samples without replacement.
        noise = source.log_exponentials((draws, losses.shape[1]))
        return Play(noise - _logarithms(self.bankrolls(losses)))

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        bankrolls, picks = Bankrolls(losses.shape[1], self.stake), []
        for row, drawn in zip(losses, uniforms(source, (len(losses), runs)), strict=True):
            picks.append(np.searchsorted(bankrolls.shares[:-1].cumsum(), drawn, "right"))
            bankrolls.settle(row)
        return np.stack(picks, axis=1)

    def season_cost(self, rounds: int, experts: int) -> int:
        return 2 * rounds + experts


RULE = Market
