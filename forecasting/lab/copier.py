"""What one more account would have earned by posting the price back, knowing nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.bankrolls import Bankrolls
from forecasting.files.contest import Contest
from forecasting.lab.contests import final_pool
from forecasting.language import gettext, numerals, whole
from forecasting.odds import percent
from forecasting.prices import price_of, weights_of
from forecasting.prizes import purse_shares
from forecasting.rules.market import Market
from forecasting.selection import LossTable
from forecasting.units import Ints


@dataclass(frozen=True)
class Copier:
    share: float
    """Of the purse."""
    even_shares: float
    place: int
    """By bankroll."""
    entries: int
    """With the copier."""

    def sentence(self) -> str:
        return gettext(
            "An account that only copied the price would have come in place %(place)s of "
            "%(entries)s, with %(share)s of the purse, or %(multiple)s times an even share."
        ) % {
            "place": whole(self.place),
            "entries": whole(self.entries),
            "share": percent(self.share),
            "multiple": numerals(f"{self.even_shares:.1f}"),
        }


def copier(market: Market, losses: LossTable, own: Sequence[int], paid_places: int = 0) -> Copier:
    """It joins `losses[trial, expert]` with its `own` loss on each trial."""
    entries = losses.shape[1] + 1
    bankrolls = Bankrolls(entries, market.stake)
    for row, loss in zip(losses, own, strict=True):
        bankrolls.settle(np.append(row, loss))
    share = float(purse_shares(bankrolls.shares, paid_places)[-1])
    place = bankrolls.ranking().tolist().index(entries - 1) + 1
    return Copier(share, share * entries, place, entries)


def members_of(groups: Mapping[int, str], trials: Sequence[int]) -> list[list[int]]:
    """The events in each trial, given every event's group by its number."""
    members = defaultdict(list)
    for number, group in groups.items():
        members[group or number].append(number)
    return [members[groups[first] or first] for first in trials]


def copier_in_files(
    contest: Contest,
    trials: Sequence[int],
    losses: Ints,
    market: Market,
    blind_share: int,
    paid_places: int = 0,
) -> Copier:
    """`losses` are the final pool's. It is uninformed in the blind part, and then says the price.

    The others never saw that price, and it is the price of their last forecasts. Both favour it.
    """
    pool, bankrolls, own = final_pool(contest), Bankrolls(losses.shape[1], market.stake), []
    groups = {number: event.group for number, event in enumerate(contest.events, 1)}
    for members, row in zip(members_of(groups, trials), losses, strict=True):
        weights, total = weights_of(bankrolls.shares), 0
        for number in members:
            event, latest = contest.events[number - 1], contest.submissions[number - 1].latest()
            if not (event.counts and event.outcome):
                continue
            copied = blind = event.question.uninformed_loss(event.outcome)
            if len(latest.entries):
                held = weights[np.searchsorted(pool, latest.entries)]
                price = price_of(event.question, latest.values, held)
                copied = int(event.question.losses(price[None], event.outcome)[0])
            total += (blind_share * blind + (100 - blind_share) * copied) // 100
        own.append(total // len(members))
        bankrolls.settle(row)
    return copier(market, losses, own, paid_places)
