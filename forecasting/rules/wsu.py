import math
from dataclasses import dataclass

from forecasting.rules.market import Market
from forecasting.selection import Setting, Truthfulness
from forecasting.units import CERTAIN


@dataclass(frozen=True)
class Wsu(Market):
    """The market with the stake of Freeman et al.'s regret bound: min(1/2, sqrt(ln N / T))."""

    name = "wsu"
    title = "WSU"
    truthfulness = Truthfulness.MYOPIC
    is_live = False
    summary = "The market, with the small stake for which its regret has a proved bound."

    stake: int = CERTAIN // 2

    @classmethod
    def defaults(cls, setting: Setting) -> dict[str, int]:
        stake = math.sqrt(math.log(max(2, setting.experts)) / max(1, setting.rounds))
        return {"stake": round(min(0.5, stake) * CERTAIN)}


RULE = Wsu
