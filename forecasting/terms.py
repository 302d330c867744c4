"""A tournament's rules. They freeze when its first event opens."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from forecasting.errors import InvalidInput
from forecasting.prizes import PrizeKind, check_prizes
from forecasting.rules import DEFAULT_RULE, rule_class
from forecasting.scoring import Scoring
from forecasting.selection import Rule, Setting
from forecasting.units import CERTAIN

Whole: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
DrawKind: TypeAlias = Literal["round", "final"]


class Terms(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rule: str = DEFAULT_RULE
    scoring: Scoring = "final"
    epsilon: Whole | None = None
    """Bandit mode's chance of exploring, in millionths."""
    planned_events: Whole | None = None
    others_forecast: bool = False
    """In bandit mode, whether those who were not selected may forecast for the leaderboard."""
    tolerance: Whole | None = None
    """Hedge's d, in millionths."""
    unit: str = ""
    round_fee: Whole = 0
    """In hundredths of the unit, like the prizes."""
    prize_kind: PrizeKind = "ranked"
    prizes: tuple[Whole, ...] = ()
    required_share: Whole = 0
    """The percentage of events that an entry must answer to be in the final draw."""
    beacon: bool = False
    live_market: bool = False

    def __post_init__(self) -> None:
        check_prizes(self.prize_kind, self.prizes)
        if self.has_prizes and not self.unit:
            raise InvalidInput("Name the unit of the prizes, such as EUR or points.", "unit")
        if self.required_share > 100:
            raise InvalidInput("The required share is at most 100%.", "required_share")
        if self.live_market and self.scoring != "average":
            raise InvalidInput(
                "A live market view needs average scoring: under final scoring, people would "
                "wait and copy the crowd.",
                "live_market",
            )
        if self.tolerance is not None and "tolerance" not in self.rule_class.parameter_names():
            raise InvalidInput("A tolerance applies only to Hedge.", "tolerance")
        if self.is_bandit:
            self._check_bandit()
        elif self.epsilon is not None:
            raise InvalidInput("Epsilon applies only to bandit mode.", "epsilon")
        elif self.others_forecast:
            raise InvalidInput("Outside bandit mode everyone forecasts anyway.", "others_forecast")
        self.draw_rule("round", roster=1)

    def _check_bandit(self) -> None:
        if self.epsilon is None and not self.planned_events:
            raise InvalidInput(
                "Bandit mode needs the planned number of events, or an epsilon.", "planned_events"
            )
        if self.epsilon is not None and not 0 < self.epsilon <= CERTAIN:
            raise InvalidInput("Epsilon is a probability above 0 and at most 1.", "epsilon")
        if self.prize_kind == "no-draw":
            raise InvalidInput(
                "A no-draw prize needs everyone's losses, which bandit mode does not have.",
                "prize_kind",
            )
        if self.required_share:
            raise InvalidInput(
                "In bandit mode the draws decide who is asked, so no share can be required.",
                "required_share",
            )
        if self.live_market:
            raise InvalidInput("In bandit mode there is no crowd to show live.", "live_market")

    def check_group(self, group: str) -> None:
        if group and self.is_bandit:
            raise InvalidInput(
                "Bandit mode has no groups: each round is the lottery of one expert.", "group"
            )

    @property
    def rule_class(self) -> type[Rule]:
        return rule_class(self.rule)

    @property
    def is_bandit(self) -> bool:
        return self.rule_class.is_bandit

    @property
    def asks_one_expert(self) -> bool:
        return self.is_bandit and not self.others_forecast

    @property
    def has_prizes(self) -> bool:
        return bool(self.round_fee or self.prizes)

    def draw_rule(self, kind: DrawKind, roster: int) -> Rule:
        """The rule with its parameters, for a roster of this many experts."""
        epsilon = self.epsilon if kind == "round" else 0
        prizes = max(1, len(self.prizes))
        setting = Setting(self.planned_events or 1, roster, prizes, epsilon, self.tolerance)
        return self.rule_class.suited_to(setting)

    def fee_for(self, selected: int | None, forecasters: list[int]) -> int:
        """A selected expert who stayed silent, which bandit mode allows, earns nothing."""
        return self.round_fee if selected in forecasters else 0
