"""How far from truthful the market was on a real contest.

Take a forecast as its expert's belief, and tell them every other forecast and every other outcome.
The hindsight lie is the distance from that belief to the report with the highest expected share.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.bankrolls import Bankrolls
from forecasting.batches import Progress, affordable, batched, no_progress
from forecasting.errors import InvalidInput
from forecasting.language import gettext, ngettext, numerals, percentage, whole
from forecasting.prizes import purse_shares
from forecasting.rules.market import Market
from forecasting.units import CERTAIN, WORST, Floats, Ints

SAMPLES = 200
MOST_SAMPLES = 100_000
REPORTS = np.arange(1001) / 1000

_LEAST_SAMPLES = 20
_BUDGET = 1_500_000_000
_CELLS_AT_ONCE = 40_000
_ROUNDING = 1e-12
# A final share is so smooth in ln(1 - stake x own loss) that these few points give all of it.
_NODES = np.sin(0.5 * np.pi / 7 * np.arange(-6, 7, 2))  # Chebyshev's
_TO_CURVE = np.linalg.inv(np.polynomial.chebyshev.chebvander(_NODES, len(_NODES) - 1))


@dataclass(frozen=True)
class YesOrNo:
    """A resolved yes-or-no event."""

    trial: int
    """Its row in the losses."""
    forecasts: Floats
    """Each expert's last probability, or NaN if they gave none."""
    happened: bool
    members: int = 1
    """How many events share its trial."""


class Forecast(NamedTuple):
    event: YesOrNo
    expert: int

    @property
    def belief(self) -> float:
        return float(self.event.forecasts[self.expert])


@dataclass(frozen=True)
class Lies:
    sampled: int
    mean_lie: float
    largest_lie: float
    """Both in probability, from 0 to 1."""
    largest_gain: float
    """As a fraction of the purse."""

    def sentence(self) -> str:
        size = ngettext(
            "Even knowing all the other forecasts and outcomes, the best lie on %(sampled)s "
            "sampled forecast would have been %(mean)s percentage points from the truth on "
            "average and %(largest)s at most.",
            "Even knowing all the other forecasts and outcomes, the best lie on %(sampled)s "
            "sampled forecasts would have been %(mean)s percentage points from the truth on "
            "average and %(largest)s at most.",
            self.sampled,
        ) % {
            "sampled": whole(self.sampled),
            "mean": numerals(f"{100 * self.mean_lie:.1f}"),
            "largest": numerals(f"{100 * self.largest_lie:.1f}"),
        }
        return f"{size} {_gain_in_words(self.largest_gain)}"


def _gain_in_words(gain: float) -> str:
    if not gain:
        return gettext("That lie would have gained nothing.")
    decimals = min(6, max(0, math.ceil(-math.log10(100 * gain))))
    bound = math.ceil(100 * gain * 10**decimals) / 10**decimals
    share = percentage(f"{bound:.{decimals}f}")
    return gettext("That lie would have gained at most %(share)s of the purse.") % {"share": share}


def hindsight_lies(
    market: Market,
    losses: Ints,
    asked: Sequence[YesOrNo],
    seed: int = 0,
    progress: Progress = no_progress,
    samples: int | None = None,
    paid_places: int = 0,
) -> Lies | None:
    """None if no yes-or-no event was forecast. A very large contest gets fewer samples.

    >>> from forecasting.units import loss_matrix
    >>> rain = YesOrNo(0, np.array([0.8, 0.4]), happened=True)
    >>> hindsight_lies(Market(), loss_matrix([[0.04, 0.36]]), [rain]).largest_lie
    0.0
    >>> hindsight_lies(Market(), loss_matrix([[0.04, 0.36], [0, 1]]), [rain]).largest_lie
    0.09
    """
    if samples is None:
        samples = affordable(_BUDGET, len(_NODES) * losses.size, _LEAST_SAMPLES, SAMPLES)
    if not 1 <= samples <= MOST_SAMPLES:
        raise InvalidInput(f"The number of samples must be from 1 to {MOST_SAMPLES:,}.")
    forecasts = sample_forecasts(asked, samples, seed)
    at_once = _CELLS_AT_ONCE // (2 * len(_NODES) * max(1, losses.shape[1]))
    bankrolls = Bankrolls(losses.shape[1], market.stake)
    found: list[tuple[float, float]] = []
    for batch in batched(forecasts, at_once):
        progress(len(found), len(forecasts))
        for row in losses[len(bankrolls.mean_losses) : batch[0].event.trial]:
            bankrolls.settle(row)
        for forecast, shares in zip(batch, _final_shares(bankrolls, losses, batch), strict=True):
            found.append(_best_lie_from_nodes(forecast, shares, market.stake, paid_places))
    return summary(found)


def summary(found: Sequence[tuple[float, float]]) -> Lies | None:
    """Of the size and the gain of each forecast's best lie."""
    if not found:
        return None
    lies, gains = np.array(found).T
    return Lies(len(found), float(lies.mean()), round(float(lies.max()), 6), float(gains.max()))


def sample_forecasts(asked: Sequence[YesOrNo], count: int, seed: int) -> list[Forecast]:
    """Each forecast is as likely as any other. They come in the order of their trials."""
    events = sorted(asked, key=lambda event: event.trial)
    ends = np.cumsum([0, *(np.isfinite(event.forecasts).sum() for event in events)])
    picks = np.sort(np.random.default_rng(seed).choice(ends[-1], min(count, ends[-1]), False))
    places = np.searchsorted(ends, picks, "right") - 1
    return [
        Forecast(events[place], np.flatnonzero(np.isfinite(events[place].forecasts))[within])
        for place, within in zip(places, picks - ends[places], strict=True)
    ]


def best_lie(
    belief: float, reports: Floats, expected: Floats, honest: float
) -> tuple[float, float]:
    """Its size and its gain, from the expected share at each report and at the belief."""
    if expected.max() <= honest * (1 + _ROUNDING):
        return 0.0, 0.0
    best = reports[expected >= expected.max() * (1 - _ROUNDING)]
    return float(abs(best - belief).min()), float(expected.max() - honest)


def _span(event: YesOrNo, stake: int) -> tuple[float, float]:
    """The stake on this event, and ln(1 - stake x own loss) at the worst loss."""
    staked = stake / CERTAIN / event.members
    return staked, math.log1p(-staked)


def _rows_at_nodes(forecast: Forecast, row: Ints, stake: int) -> Ints:
    """`[outcome, node, expert]`: the trial's losses, with the expert's own at each node."""
    event = forecast.event
    said = np.nan_to_num(event.forecasts, nan=0.5)
    others = row / WORST - (said - event.happened) ** 2 / event.members
    errors = np.repeat([[said**2], [(1 - said) ** 2]], len(_NODES), axis=1)
    staked, span = _span(event, stake)
    errors[:, :, forecast.expert] = -np.expm1(span * (1 + _NODES) / 2) / staked
    rows = others.clip(0, 1 - 1 / event.members) + errors / event.members
    return np.rint(rows * WORST).astype(np.int64)


def _final_shares(bankrolls: Bankrolls, losses: Ints, batch: list[Forecast]) -> Floats:
    """`[forecast, outcome, node, expert]`. `bankrolls` stand before the batch's first trial."""
    shape = len(batch), 2, len(_NODES), losses.shape[1]
    markets = bankrolls.copies(math.prod(shape[:-1]))
    altered = {forecast.event.trial for forecast in batch}
    for trial in range(batch[0].event.trial, len(losses)):
        rows = row = losses[trial]
        if trial in altered:
            rows = np.array(np.broadcast_to(row, shape))
            for into, forecast in zip(rows, batch, strict=True):
                if forecast.event.trial == trial:
                    into[:] = _rows_at_nodes(forecast, row, bankrolls.stake)
        markets.settle(rows.reshape(-1, shape[-1]))
    return markets.shares.reshape(shape)


def _best_lie_from_nodes(
    forecast: Forecast, shares: Floats, stake: int, paid_places: int
) -> tuple[float, float]:
    """`shares[outcome, node, expert]`. Paid places need everyone's, so fewer reports are tried."""
    staked, span = _span(forecast.event, stake)
    belief, tried = forecast.belief, REPORTS[:: 10 if paid_places else 1]
    reports, expected = np.append(tried, belief), np.zeros(len(tried) + 1)
    for outcome, chance in enumerate([1 - belief, belief]):
        places = 2 * np.log1p(-staked * (reports - outcome) ** 2) / span - 1
        from_nodes = np.polynomial.chebyshev.chebvander(places, len(_NODES) - 1) @ _TO_CURVE
        if paid_places:
            paid = purse_shares(from_nodes @ shares[outcome], paid_places)
            expected += chance * paid[:, forecast.expert]
        else:
            expected += chance * from_nodes @ shares[outcome, :, forecast.expert]
    return best_lie(belief, tried, expected[:-1], expected[-1])
