"""The one interface behind real draws, odds and simulations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import ClassVar, Protocol, Self

import numpy as np

from forecasting.language import gettext, gettext_noop
from forecasting.parameters import Parameter
from forecasting.randomness import Source
from forecasting.units import CERTAIN, Bools, Floats, Ints


class LossTable(Protocol):
    """All that a draw may read of `losses[trial, expert]`, so that it need not be one array."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __iter__(self) -> Iterator[Ints]: ...

    def take(self, flat_indexes: Ints, /) -> Ints: ...

    def sum(self, axis: int) -> Ints: ...


class Truthfulness(Enum):
    """From the strongest guarantee down."""

    # Translators: said of a rule under which it is proved that no lie helps.
    EXACT = gettext_noop("truthful")
    WEAK = gettext_noop("weakly truthful")
    MYOPIC = gettext_noop("truthful for the next round only")
    APPROXIMATE = gettext_noop("nearly truthful")
    NONE = gettext_noop("not truthful")


@dataclass(frozen=True)
class Setting:
    """What a rule's parameters may depend on."""

    rounds: int
    experts: int
    prizes: int = 1
    chosen: Mapping[str, int] = field(default_factory=dict)
    """The parameters that the organiser set, in millionths. A rule takes those it declares."""
    is_final: bool = False


@dataclass(frozen=True)
class Play:
    """Independent draws on one loss matrix. Every array has one row per draw."""

    sort_key: Ints
    """A number for each expert: lowest wins, and equal numbers are a tie."""
    tally: Ints | None = None
    """What a reader would count for each expert, such as sad points."""
    holders: Ints | None = None
    """For each trial, the expert whose coin it was, or -1 if it went unused."""
    hits: Bools | None = None
    """For each trial, whether its holder got the point."""
    explored: Bools | None = None

    def leaders(self, within: int | Ints = 0) -> Bools:
        is_lowest: Bools = self.sort_key <= self.sort_key.min(axis=1, keepdims=True) + within
        return is_lowest

    def win_shares(self) -> Floats:
        """1 for a winner, and an equal part of 1 for each in a tie for first."""
        leaders = self.leaders()
        shares: Floats = leaders / leaders.sum(axis=1, keepdims=True)
        return shares

    def rankings(self, source: Source) -> Ints:
        """Experts from first to last, with ties in uniformly random order."""
        draws, experts = self.sort_key.shape
        shuffled = source.permutations(experts, draws)
        order = np.argsort(np.take_along_axis(self.sort_key, shuffled, axis=1), kind="stable")
        return np.take_along_axis(shuffled, order, axis=1)

    def winners(self, source: Source) -> Ints:
        """First place alone, which needs no sorting."""
        leaders = self.leaders()
        tied = leaders.sum(axis=1)
        picks = np.cumsum(tied) - tied + source.below(tied, tied.shape)
        winners: Ints = np.flatnonzero(leaders)[picks] % leaders.shape[1]
        return winners


@dataclass(frozen=True)
class Rule(ABC):
    """A way to pick an expert from `losses[trial, expert]`. Its fields are its parameters."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    """How it picks, for a reader with no mathematics."""
    truthfulness: ClassVar[Truthfulness] = Truthfulness.EXACT
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    """The fields that an organiser may set."""
    tally_name: ClassVar[str] = gettext_noop("Sad points")
    is_bandit: ClassVar[bool] = False
    is_live: ClassVar[bool] = True
    """False for a rule that only the lab runs."""
    redraws: ClassVar[bool] = True
    """Whether each round's draw is independent of the last, given the losses."""
    order_matters: ClassVar[bool] = False
    """Whether the odds depend on the order of the trials, which no outcome may then decide."""

    def __post_init__(self) -> None:
        for parameter in self.parameters:
            parameter.check(getattr(self, parameter.name))

    @classmethod
    def defaults(cls, setting: Setting) -> dict[str, int]:
        """The fields whose default depends on the contest."""
        return {}

    @classmethod
    def suited_to(cls, setting: Setting) -> Self:
        own = {name: value for name, value in setting.chosen.items() if cls.takes(name)}
        return cls(**cls.defaults(setting) | own)

    @classmethod
    def takes(cls, name: str) -> bool:
        return any(parameter.name == name for parameter in cls.parameters)

    @classmethod
    def label(cls) -> str:
        """The title, with a warning that travels with it if honesty is not the best strategy."""
        if cls.truthfulness is Truthfulness.EXACT:
            return gettext(cls.title)
        return f"{gettext(cls.title)} ({gettext(cls.truthfulness.value)})"

    @classmethod
    def parameter_names(cls) -> set[str]:
        return {each.name for each in fields(cls)}

    @property
    def stated_parameters(self) -> dict[str, float]:
        """As fractions."""
        return {each.name: getattr(self, each.name) / CERTAIN for each in self.parameters}

    def play(self, losses: LossTable, source: Source, draws: int = 1) -> Play:
        """Hold `draws` independent draws. A lone expert wins outright."""
        if losses.shape[1] < 2:
            return Play(np.zeros((draws, losses.shape[1]), dtype=np.int64))
        return self._play(losses, source, draws)

    @abstractmethod
    def _play(self, losses: LossTable, source: Source, draws: int) -> Play:
        """The rule itself, for two experts or more."""

    def play_unobserved(self, losses: Ints, source: Source, draws: int) -> Play:
        """Final draws for a contest that has not been run under this rule.

        This differs from `play` only for a rule that would have seen part of the losses.
        """
        return self.play(losses, source, draws)

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        """`picks[run, round]`, where each round draws on the rounds before it.

        Each pick has the distribution of a real draw. A faster override may reuse random numbers
        from round to round, which leaves the expected regret as it is.
        """
        picks = [self.play(losses[:t], source, runs).winners(source) for t in range(len(losses))]
        return np.stack(picks, axis=1)

    def twin_seasons(self, losses: Ints, source: Source, runs: int) -> tuple[Ints, Ints]:
        """Two seasons that share what the rule keeps from round to round, and nothing else.

        A round of one and the next round of the other are distributed as two real draws are.
        """
        picks = self.season(losses, source, runs)
        return picks, self.season(losses, source, runs) if self.redraws else picks

    def exact_odds(self, losses: Ints) -> Floats | None:
        """For a rule whose odds have a closed form."""
        return None

    def lead_pack(self, play: Play) -> Bools | None:
        """Who could lead after one more trial. None if the rule keeps no such order."""
        return None

    def draw_cost(self, trials: int, experts: int) -> int:
        return trials + experts

    def season_cost(self, rounds: int, experts: int) -> int:
        """Roughly how many random numbers one run of `season` takes."""
        return rounds * (rounds // 2 + experts)


@dataclass(frozen=True)
class TotalLossRule(Rule):
    """A rule that reads nothing but each expert's total loss."""

    tally_name = gettext_noop("Total loss")

    def season(self, losses: Ints, source: Source, runs: int) -> Ints:
        totals_before = np.cumsum(losses, axis=0) - losses
        picks = [self.play(totals[None], source, runs).winners(source) for totals in totals_before]
        return np.stack(picks, axis=1)

    def season_cost(self, rounds: int, experts: int) -> int:
        return rounds * experts
