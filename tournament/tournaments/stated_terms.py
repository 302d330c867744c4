"""A tournament's rules in the units that people use: probabilities and decimal amounts."""

from decimal import Decimal
from typing import Annotated, Any, Self

import msgspec

from forecasting import limits
from forecasting.prizes import PrizeKind
from forecasting.rules import DEFAULT_RULE
from forecasting.scoring import Scoring
from forecasting.terms import Terms
from forecasting.units import CERTAIN, amount_of, hundredths, optional_millionths
from tournament.texts import check_text


class StatedTerms(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rule: str = DEFAULT_RULE
    scoring: Scoring = "final"
    epsilon: float | None = None
    planned_events: Annotated[int, msgspec.Meta(ge=1, le=limits.EVENTS)] | None = None
    others_forecast: bool = False
    tolerance: float | None = None
    unit: str = ""
    round_fee: Decimal = Decimal(0)
    prize_kind: PrizeKind = "ranked"
    prizes: Annotated[tuple[Decimal, ...], msgspec.Meta(max_length=1000)] = ()
    required_share: Annotated[int, msgspec.Meta(ge=0, le=100)] = 0
    beacon: bool = False
    live_market: bool = False

    @classmethod
    def of(cls, terms: Terms) -> Self:
        converted: dict[str, Any] = {
            "epsilon": terms.epsilon and terms.epsilon / CERTAIN,
            "tolerance": terms.tolerance and terms.tolerance / CERTAIN,
            "round_fee": amount_of(terms.round_fee),
            "prizes": tuple(map(amount_of, terms.prizes)),
        }
        return cls(**msgspec.structs.asdict(terms) | converted)

    def terms(self) -> Terms:
        check_text(self.unit, "unit", 20)
        converted: dict[str, Any] = {
            "epsilon": optional_millionths(self.epsilon),
            "tolerance": optional_millionths(self.tolerance),
            "round_fee": hundredths(self.round_fee),
            "prizes": tuple(map(hundredths, self.prizes)),
        }
        return Terms(**msgspec.structs.asdict(self) | converted)
