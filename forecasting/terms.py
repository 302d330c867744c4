"""A tournament's rules. They freeze when its first event opens.

Each term is declared here alone: the API's type and the form's fields are made from `TERMS`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeAlias, get_args, get_type_hints

import msgspec

from forecasting import blind, limits
from forecasting.errors import InvalidInput
from forecasting.prizes import NEEDS_BANKROLLS, PLACES_NEED_BANKROLLS, PrizeKind, check_prizes
from forecasting.rules import DEFAULT_RULE, PARAMETERS, RULES, rule_class, titles_taking
from forecasting.rules.market import Market
from forecasting.rules.top_score import TopScore
from forecasting.scoring import Scoring
from forecasting.selection import Rule, Setting, Truthfulness

Whole: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
DrawKind: TypeAlias = Literal["round", "final"]
Held: TypeAlias = Literal["as stated", "millionths", "hundredths", "list of hundredths"]

PLANNED_EVENTS = 50
"""What a tournament plans for if its organiser does not say, unless more are written."""


@dataclass(frozen=True, eq=False)
class Term:
    """How people state a term, and what they are told about it."""

    label: str
    help: str = ""
    held: Held = "as stated"
    choices: Mapping[str, str] = field(default_factory=dict)
    within: tuple[int, int] | None = None


_LABELS = {name: rule.label() for name, rule in RULES.items()}

if TYPE_CHECKING:

    class _RuleParameters(msgspec.Struct, frozen=True): ...

else:
    _RuleParameters = msgspec.defstruct(
        "_RuleParameters",
        [
            (name, Annotated[Whole | None, Term(name.capitalize(), it.help, "millionths")], None)
            for name, it in PARAMETERS.items()
        ],
        frozen=True,
        kw_only=True,
    )


class Terms(_RuleParameters, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Besides these fields it has one for each parameter that a rule declares, such as `stake`."""

    rule: Annotated[
        str,
        Term(
            "Rule for rounds",
            "It selects one expert for each event, who earns any round fee.",
            choices=_LABELS,
        ),
    ] = DEFAULT_RULE
    final_rule: Annotated[
        str | None, Term("Rule for the final", "It decides the final prize.", choices=_LABELS)
    ] = None
    """None means `rule`."""
    scoring: Annotated[
        Scoring,
        Term(
            "Which forecast counts",
            "Events that can happen on any day suit the average.",
            choices={
                "final": "The last one before the close",
                "average": "The average over the whole time that an event is open",
            },
        ),
    ] = "final"
    live_market: Annotated[
        bool, Term("Show the price while events are open", "This needs average scoring.")
    ] = False
    blind_share: Annotated[
        Whole,
        Term(
            "Blind share, in %",
            "Each event starts with no price in view, and this much of its loss rides on the "
            "forecast made by then. Without it, copying the price pays.",
            within=(0, 100),
        ),
    ] = 0
    open_forecasts: Annotated[
        bool,
        Term(
            "Show forecasts and reasons, with names, while events are open",
            "Otherwise only the price is shown, and it waits for several people at a time.",
        ),
    ] = False
    planned_events: Annotated[
        Whole | None,
        Term(
            "Planned events",
            f"The rules are tuned to it, and a rough number will do. Empty means {PLANNED_EVENTS}, "
            "or the number written when the first event opens, if that is more.",
            within=(1, limits.EVENTS),
        ),
    ] = None
    written_events: Annotated[
        Whole,
        Term(
            "Events written",
            f"Truecast sets it. With no planned number and more than {PLANNED_EVENTS} events "
            "written when the terms freeze, the rules are tuned to that many.",
            within=(0, limits.EVENTS),
        ),
    ] = 0
    others_forecast: Annotated[
        bool, Term("Let those who were not asked forecast too, for the leaderboard")
    ] = False
    unit: Annotated[
        str, Term("Unit", "Such as EUR or points. Truecast says what is owed, and moves no money.")
    ] = ""
    round_fee: Annotated[
        Whole, Term("Round fee", "Paid to each event's selected expert.", "hundredths")
    ] = 0
    prize_kind: Annotated[
        PrizeKind,
        Term(
            "How it is paid",
            choices={
                "split": "One purse, split by the final rule",
                "ranked": "First prize, second prize and so on, down one draw's ranking",
                "no-draw": "One purse, shared almost evenly by a formula of the losses",
            },
        ),
    ] = "ranked"
    prizes: Annotated[
        tuple[Whole, ...],
        Term("Final prize", "A purse, or ranked prizes one to a line.", "list of hundredths"),
    ] = ()
    least_prize: Annotated[
        Whole,
        Term(
            "Least prize",
            "The purse is cut into lots of at least this much, and a draw rounds each share to "
            "whole lots.",
            "hundredths",
        ),
    ] = 0
    paid_places: Annotated[
        Whole,
        Term(
            "Paid places",
            "Only this many of the largest bankrolls share the purse. That is not truthful: a "
            "middling expert can gain by gambling.",
            within=(0, limits.EXPERTS),
        ),
    ] = 0
    required_share: Annotated[
        Whole, Term("Share of events that a winner must answer, in %", within=(0, 100))
    ] = 0
    beacon: Annotated[
        bool,
        Term(
            "Public random beacon",
            "The drand beacon publishes random numbers that nobody controls. Draws that use it "
            "cannot be foreseen, even by whoever runs the server.",
        ),
    ] = False

    def __post_init__(self) -> None:
        if self.final_rule == self.rule:
            # One spelling, so that equal terms compare equal.
            msgspec.structs.force_setattr(self, "final_rule", None)
        self._check_rules()
        self._check_prizes()
        self._check_live_market()
        if self.written_events and (self.planned_events or self.written_events <= PLANNED_EVENTS):
            raise InvalidInput(
                f"Events written count only above {PLANNED_EVENTS}, and with no planned number.",
                "written_events",
            )
        if self.is_bandit:
            self._check_bandit()
        elif self.others_forecast:
            raise InvalidInput("Outside bandit mode everyone forecasts anyway.", "others_forecast")

    def _check_live_market(self) -> None:
        if self.live_market and self.scoring != "average":
            raise InvalidInput(
                "A live price needs average scoring: under final scoring, people would wait and "
                "copy the crowd.",
                "live_market",
            )
        if self.blind_share > 100:
            raise InvalidInput("The blind share is at most 100%.", "blind_share")
        if self.blind_share and not self.live_market:
            raise InvalidInput(
                "A blind share needs a live market: with no live price, all of an event is blind.",
                "blind_share",
            )
        if self.open_forecasts and not self.live_market:
            raise InvalidInput(
                "Open forecasts need a live market: otherwise they are sealed until the close.",
                "open_forecasts",
            )

    def _check_rules(self) -> None:
        if self.final_rule and (self.is_bandit or self.final_rule_class.is_bandit):
            raise InvalidInput(
                "Bandit mode sees only the selected expert's losses, so its rounds and its final "
                "must both use its rule.",
                "final_rule",
            )
        in_use = [self.rule_class, self.final_rule_class]
        if not self.is_bandit:
            in_use.append(Market)
        for name, value in self.parameters.items():
            if not any(rule.takes(name) for rule in in_use):
                raise InvalidInput(f"The {name} applies only to {titles_taking(name)}.", name)
            PARAMETERS[name].check(value)

    def _check_prizes(self) -> None:
        if self.least_prize and not self.pays_by_bankroll:
            raise InvalidInput(NEEDS_BANKROLLS, "least_prize")
        check_prizes(self.prize_kind, self.prizes, self.least_prize, self.paid_places)
        if self.paid_places and not self.pays_by_bankroll:
            raise InvalidInput(PLACES_NEED_BANKROLLS, "paid_places")
        if self.has_prizes and not self.unit:
            raise InvalidInput("Name the unit of the prizes, such as EUR or points.", "unit")
        if self.required_share > 100:
            raise InvalidInput("The required share is at most 100%.", "required_share")

    def _check_bandit(self) -> None:
        if not (self.planned_events or self.parameters):
            raise InvalidInput(
                "Bandit mode needs the planned number of events, or an epsilon.", "planned_events"
            )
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
                "Bandit mode has no groups: each event is put to one expert alone.", "group"
            )

    @property
    def parameters(self) -> dict[str, int]:
        """The rules' parameters that the organiser set, in millionths."""
        return {name: value for name in PARAMETERS if (value := getattr(self, name)) is not None}

    @property
    def rule_class(self) -> type[Rule]:
        return rule_class(self.rule)

    @property
    def final_rule_class(self) -> type[Rule]:
        return rule_class(self.final_rule or self.rule, field="final_rule")

    @property
    def truthfulness(self) -> Truthfulness:
        """The weaker of the rounds' guarantee and the final's."""
        both = self.rule_class.truthfulness, self.final_truthfulness
        return max(both, key=list(Truthfulness).index)

    @property
    def final_truthfulness(self) -> Truthfulness:
        return Truthfulness.NONE if self.paid_places else self.final_rule_class.truthfulness

    @property
    def usual_blind_share(self) -> int:
        """For a new tournament whose organiser names none. Stored terms with none have 0."""
        return blind.USUAL_SHARE if self.live_market and self.has_prizes else 0

    @property
    def events_tuned_to(self) -> int:
        return self.planned_events or self.written_events or PLANNED_EVENTS

    def with_written(self, events: int) -> Self:
        """The terms to record, until they freeze, while this many events are written."""
        counts = events > PLANNED_EVENTS and not self.planned_events
        return msgspec.structs.replace(self, written_events=events if counts else 0)

    @property
    def is_bandit(self) -> bool:
        return self.rule_class.is_bandit

    @property
    def asks_one_expert(self) -> bool:
        return self.is_bandit and not self.others_forecast

    @property
    def has_prizes(self) -> bool:
        return bool(self.round_fee or self.prizes)

    @property
    def windows_can_grow(self) -> bool:
        """Whether an event is scored up to a close that was moved later.

        A close moves only while nothing has happened, so under average scoring the outcome would
        then decide what earlier forecasts weigh. That must not decide money.
        """
        return self.scoring == "final" or not self.has_prizes

    @property
    def pays_by_bankroll(self) -> bool:
        return self.prize_kind == "split" and self.final_is_market

    @property
    def final_is_market(self) -> bool:
        return issubclass(self.final_rule_class, Market)

    @property
    def ranks_by_loss(self) -> bool:
        """Whether the prizes go to the best in order, so that a draw only breaks ties."""
        return self.prize_kind == "ranked" and issubclass(self.final_rule_class, TopScore)

    @property
    def bankrolls_decide_money(self) -> bool:
        in_the_final = self.final_is_market and self.prizes and self.prize_kind != "no-draw"
        return bool(in_the_final or (self.round_fee and issubclass(self.rule_class, Market)))

    @property
    def final_is_drawn(self) -> bool:
        """Whether chance decides any of the final prize."""
        if self.pays_by_bankroll:
            return bool(self.least_prize)
        return bool(self.prizes) and self.prize_kind != "no-draw"

    @property
    def draws_money(self) -> bool:
        return self.final_is_drawn or bool(self.round_fee)

    @property
    def market(self) -> Market:
        """What keeps the bankrolls, which every tournament has outside bandit mode."""
        return Market.suited_to(self._setting(line_up=1, is_final=True))

    @property
    def lots(self) -> int:
        """How many equal lots a least prize cuts the purse into."""
        return self.least_prize and self.prizes[0] // self.least_prize

    def draw_rule(self, kind: DrawKind, line_up: int) -> Rule:
        """The rule with its parameters, for a line-up of this many experts."""
        rule = self.final_rule_class if kind == "final" else self.rule_class
        return rule.suited_to(self._setting(line_up, is_final=kind == "final"))

    def _setting(self, line_up: int, *, is_final: bool) -> Setting:
        rounds, prizes = self.events_tuned_to, max(1, len(self.prizes))
        return Setting(rounds, line_up, prizes, self.parameters, is_final)

    def fee_for(self, selected: int | None, forecasters: list[int]) -> int:
        """A selected expert who stayed silent, which bandit mode allows, earns nothing."""
        return self.round_fee if selected in forecasters else 0


TERMS: dict[str, tuple[Any, Term]] = {
    name: (get_args(hint)[0], get_args(hint)[-1])
    for name, hint in get_type_hints(Terms, include_extras=True).items()
    if name in Terms.__struct_fields__
}
"""Each term's type and declaration, by name."""
