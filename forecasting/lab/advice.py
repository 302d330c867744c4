"""What each live rule would do for a tournament of a given size."""

import math
from typing import NamedTuple, TypedDict

import numpy as np

from forecasting import limits
from forecasting.batches import Progress, affordable, no_progress
from forecasting.lab.simulation import STEP_COST, Estimate
from forecasting.lab.worlds import SKILL_IN_WORDS, make_world
from forecasting.language import gettext, numerals, percentage
from forecasting.odds import Odds, rule_odds
from forecasting.odds_curve import pool_along_losses
from forecasting.randomness import Simulation
from forecasting.rules import DEFAULT_FINAL_RULE, RULES, suited_rule
from forecasting.selection import Setting
from forecasting.units import Floats, Ints

TRUTHFUL_DRAW = "knockout"
"""Of the rules with a proof, the one that follows skill best."""

THOROUGH, QUICK = 8_000_000, 1_000_000
"""Roughly how many random numbers a rule gets."""

_NEAR_A_RAFFLE = 0.3
_NEARLY_AS_GOOD = 0.9
_LEAST_WORLDS = 4


class RuleFigures(TypedDict):
    rule: str
    edge: float
    edge_margin: float
    best: float
    best_margin: float
    median: float
    uninformed: float
    """These three are chances of first place, which are also expected shares of a split purse."""
    largest: float
    """The largest of them that any entrant has."""


class Simulated(TypedDict):
    """It holds no words, so that it can be kept for readers of any language."""

    experts: int
    events: int
    rules: list[RuleFigures]


class RuleAdvice(RuleFigures):
    label: str
    guarantee: str


class Advice(TypedDict):
    experts: int
    events: int
    assumption: str
    rules: list[RuleAdvice]
    recommended: str
    recommendation: str


class _Season(NamedTuple):
    totals: Ints
    odds: Odds


def _world_cost(experts: int, events: int) -> int:
    """In random numbers. Fitting a curve through its experts takes as long as 60 more events."""
    return (events + 60) * (experts + STEP_COST)


def is_quick(experts: int, events: int) -> bool:
    """Whether the `QUICK` budget is enough at this size. It takes about a tenth of a second."""
    return _LEAST_WORLDS * _world_cost(experts, events) <= 1.5 * QUICK


def advise(
    experts: int,
    events: int,
    seed: int = 0,
    progress: Progress = no_progress,
    budget: int = THOROUGH,
) -> Advice:
    """Each rule's odds in the final draw, and which rule to use."""
    return advice_from(simulate_rules(experts, events, seed, progress, budget))


def advice_from(simulated: Simulated) -> Advice:
    rows = {row["rule"]: row for row in simulated["rules"]}
    recommended, recommendation = _recommend(rows[DEFAULT_FINAL_RULE], rows[TRUTHFUL_DRAW])
    uninformed = gettext("One entrant always says %(half)s.") % {"half": percentage("50")}
    return Advice(
        experts=simulated["experts"],
        events=simulated["events"],
        assumption=f"{gettext(SKILL_IN_WORDS)} {uninformed}",
        rules=[
            {**row, "label": RULES[name].title, "guarantee": RULES[name].truthfulness.value}
            for name, row in rows.items()
        ],
        recommended=recommended,
        recommendation=recommendation,
    )


def simulate_rules(
    experts: int,
    events: int,
    seed: int = 0,
    progress: Progress = no_progress,
    budget: int = THOROUGH,
) -> Simulated:
    """Odds in the final draw. The best and the median entrant are those by loss in hindsight."""
    limits.check_lab_size(experts, events)
    worlds = affordable(budget, _world_cost(experts, events), _LEAST_WORLDS, budget // 40_000)
    draws = affordable(budget // worlds, experts + events, 50, 5000)
    source, boldness = Simulation(seed), np.append(np.ones(experts - 1), 0)
    rules = {name: suited_rule(name, Setting(events, experts)) for name in RULES}
    seasons: dict[str, list[_Season]] = {name: [] for name in rules}
    for done in range(worlds):
        progress(done, worlds)
        losses = make_world("steady", events, experts, source.generator).losses(boldness)
        totals = losses.sum(axis=0)
        for name, rule in rules.items():
            odds = rule_odds(rule, losses, source, draws, pooled=False)
            seasons[name].append(_Season(totals, odds))
    rows = sorted(
        (_row(name, each) for name, each in seasons.items()), key=lambda row: -row["edge"]
    )
    return Simulated(experts=experts, events=events, rules=rows)


def _pooled_chances(totals: Ints, odds: list[Odds]) -> Floats:
    """`[world, expert]`, from one curve through all the worlds."""
    chances, _ = pool_along_losses(
        np.concatenate([each.chances for each in odds]) / len(odds),
        np.concatenate([each.errors for each in odds]) / len(odds),
        (totals - totals.mean(axis=1, keepdims=True)).ravel(),
    )
    chances = chances.reshape(totals.shape)
    return chances / chances.sum(axis=1, keepdims=True)


def _row(name: str, seasons: list[_Season]) -> RuleFigures:
    totals, odds = np.array([it.totals for it in seasons]), [it.odds for it in seasons]
    chances = _pooled_chances(totals, odds)
    by_loss = np.take_along_axis(chances, totals.argsort(axis=1), axis=1)
    edge = Estimate.over([np.array(each.edge or 0) for each in odds])
    best = Estimate.over([*by_loss[:, 0]])
    return RuleFigures(
        rule=name,
        edge=float(edge.mean),
        edge_margin=float(edge.margin),
        best=float(best.mean),
        best_margin=float(best.margin),
        median=float(np.median(by_loss, axis=1).mean()),
        uninformed=float(chances[:, -1].mean()),
        largest=float(chances.max(axis=1).mean()),
    )


def _recommend(market: RuleFigures, draw: RuleFigures) -> tuple[str, str]:
    named = {"rule": RULES[draw["rule"]].title}
    if draw["edge"] >= _NEARLY_AS_GOOD * max(market["edge"], _NEARLY_AS_GOOD):
        sentence = gettext(
            "Use an exactly truthful draw (%(rule)s): with this many events it follows "
            "skill about as well as bankrolls do, and it has a proof."
        )
        return draw["rule"], sentence % named
    if market["edge"] < _NEAR_A_RAFFLE:
        return market["rule"], gettext(
            "Pay by bankroll, and add events if you can: with so few, no honest rule can tell "
            "the entrants far apart."
        )
    if draw["edge"] < 0.5:
        sentence = gettext(
            "Pay by bankroll: it follows skill, and is nearly truthful. An exactly truthful draw "
            "(%(rule)s) has a proof, but at this size it is mostly luck."
        )
    else:
        sentence = gettext(
            "Pay by bankroll: it follows skill, and is nearly truthful. An exactly truthful draw "
            "(%(rule)s) has a proof, but at this size it is partly luck."
        )
    return market["rule"], sentence % named


def times_even(chance: float, experts: int, margin: float = 0) -> str:
    """As a multiple of an even share, with two digits, or one if the second would be noise.

    >>> times_even(0.00437, 3000), times_even(0.0243, 3000, margin=0.007), times_even(0.001, 24)
    ('13×', '70×', '<0.1×')
    """  # noqa: RUF002
    multiple = chance * experts
    if multiple < 0.05:
        return numerals("<0.1×")
    decimals = min(1, 1 - math.floor(math.log10(multiple)))
    if margin * experts > 5 * 10.0**-decimals:
        decimals -= 1
    return numerals(f"{round(multiple, decimals):,.{max(0, decimals)}f}×")
