"""What each live rule would do for a tournament of a given size."""

from typing import TypedDict

import numpy as np

from forecasting import limits
from forecasting.batches import Progress, affordable, no_progress
from forecasting.lab.simulation import Estimate
from forecasting.lab.worlds import SKILL_IN_WORDS, make_world
from forecasting.odds import estimate_odds
from forecasting.randomness import Simulation
from forecasting.rules import RULES, suited_rule
from forecasting.selection import Setting, Truthfulness
from forecasting.units import Floats

ASSUMPTION = f"{SKILL_IN_WORDS} One entrant always says 50%."

_BUDGET = 5_000_000
_NEAR_A_RAFFLE = 0.2


class RuleAdvice(TypedDict):
    rule: str
    label: str
    guarantee: str
    edge: float
    edge_margin: float
    best: float
    median: float
    uninformed: float


class Advice(TypedDict):
    experts: int
    events: int
    assumption: str
    rules: list[RuleAdvice]
    recommended: str
    recommendation: str


def advise(experts: int, events: int, seed: int = 0, progress: Progress = no_progress) -> Advice:
    """Odds in the final draw. The best and the median entrant are those by loss in hindsight."""
    limits.check_lab_size(experts, events)
    worlds = affordable(_BUDGET, experts * events, 5, 40)
    draws = affordable(_BUDGET // worlds, experts + events, 50, 2000)
    source = Simulation(seed)
    boldness = np.append(np.ones(experts - 1), 0)
    found: dict[str, list[Floats]] = {name: [] for name in RULES}
    for done in range(worlds):
        progress(done, worlds)
        losses = make_world("steady", events, experts, source.generator).losses(boldness)
        order = np.argsort(losses.sum(axis=0))
        # The middle tenth have nearly the median's odds, and far less sampling error.
        middle = order[experts * 9 // 20 : experts * 11 // 20 + 1]
        for name, figures in found.items():
            rule = suited_rule(name, Setting(events, experts))
            odds = estimate_odds(rule.play_unobserved, losses, source, draws)
            chances = odds.chances
            figures.append(
                np.array([odds.edge or 0, chances[order[0]], chances[middle].mean(), chances[-1]])
            )
    rows = [_row(name, Estimate.over(figures)) for name, figures in found.items()]
    choice = max(filter(_asks_all_truthfully, rows), key=lambda row: row["edge"])
    return Advice(
        experts=experts,
        events=events,
        assumption=ASSUMPTION,
        rules=rows,
        recommended=choice["rule"],
        recommendation=_sentence(choice),
    )


def _row(name: str, estimate: Estimate) -> RuleAdvice:
    edge, best, median, uninformed = estimate.mean.tolist()
    return RuleAdvice(
        rule=name,
        label=RULES[name].title,
        guarantee=RULES[name].truthfulness.value,
        edge=edge,
        edge_margin=float(estimate.margin[0]),
        best=best,
        median=median,
        uninformed=uninformed,
    )


def _asks_all_truthfully(row: RuleAdvice) -> bool:
    rule = RULES[row["rule"]]
    return rule.truthfulness is Truthfulness.EXACT and not rule.is_bandit


def _sentence(choice: RuleAdvice) -> str:
    advice = f"Choose {choice['label']}: of the truthful rules it has the highest edge here"
    if choice["edge"] < _NEAR_A_RAFFLE:
        remedy = "add events or split the prize"
        return f"{advice}, but at {choice['edge']:.2f} it is close to a raffle, so {remedy}."
    return f"{advice}, {choice['edge']:.2f}."
