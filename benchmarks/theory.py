"""Regret as the papers bound it, and Knockout on the same worlds."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import numpy as np
from matplotlib.figure import Figure

from benchmarks.measuring import log_slope, print_table
from forecasting.lab.figures import ACCENT, INK, save
from forecasting.lab.simulation import Estimate
from forecasting.lab.worlds import WorldKind, make_world
from forecasting.odds import estimate_odds
from forecasting.points import held_losses
from forecasting.randomness import Simulation
from forecasting.regret import replay
from forecasting.rules import make_rule, suited_rule
from forecasting.selection import Rule, Setting
from forecasting.units import WORST, Ints, loss_matrix

PLOT = Path(__file__).parents[1] / "docs" / "regret.png"
_GAPS = 0.5 ** np.arange(0, 6.5, 0.5)
_SWEEPS = {
    "Rounds T, with 8 experts": [(rounds, 8) for rounds in (1000, 4000, 16_000, 64_000)],
    "Experts N, with 16,000 rounds": [(16_000, experts) for experts in (4, 8, 16, 32, 64)],
}
# Each rule's colour, and the exponents of T and N in its bound.
_CURVES = {
    "fpl-elf": (ACCENT, (1 / 2, 1 / 2)),
    "fpl-elf-eps": (INK, (2 / 3, 1 / 3)),
    "knockout": ("#a4321f", None),
}


def _regret_at_gap(rule: Rule, rounds: int, experts: int, gap: float) -> float:
    """One expert beats the others by `gap` in every round."""
    row = np.append(1 - gap, np.full(experts - 1, 1 + gap)) / 2
    losses, source = loss_matrix(np.tile(row, (rounds, 1))), Simulation(0)
    if rule.name != "knockout":
        return replay(rule, losses, source, 90).regret
    # A whole season takes T^2 steps, so these draws stand for the rounds around them.
    sampled = (np.arange(0.5, 40) * rounds / 40).astype(int)
    misses = [1 - estimate_odds(rule.play, losses[:t], source, 40).chances[0] for t in sampled]
    return float(gap * rounds * np.mean(misses))


def _hardest_regret(name: str, rounds: int, experts: int) -> float:
    rule = suited_rule(name, Setting(rounds, experts))
    return max(_regret_at_gap(rule, rounds, experts, gap) for gap in _GAPS)


def _growth() -> None:
    figure = Figure((10, 4.4), layout="constrained")
    slopes: dict[str, list[str]] = {name: [] for name in _CURVES}
    for varied, (label, sizes) in enumerate(_SWEEPS.items()):
        axes = figure.add_subplot(1, 2, varied + 1, xlabel=label, ylabel="Regret, hardest gap")
        xs = np.array(sizes)[:, varied]
        for name, (colour, bound) in _CURVES.items():
            regrets = [_hardest_regret(name, *size) for size in sizes]
            slope = log_slope(xs, regrets)
            slopes[name] += [f"{slope:.2f}", f"{bound[varied]:.2f}" if bound else "none"]
            if varied:
                slopes[name].append(f"{log_slope(xs, regrets / np.log(xs)):.2f}")
            axes.loglog(xs, regrets, "o-", color=colour, label=f"{name}: slope {slope:.2f}")
            if bound:
                guide = regrets[0] * (xs / xs[0]) ** bound[varied]
                axes.loglog(xs, guide, ":", color=colour, label=f"its bound: {bound[varied]:.2f}")
        axes.set_xticks(xs, [f"{x:,}" for x in xs])
        axes.set_xticks([], minor=True)
        axes.legend(frameon=False, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), fontsize=8)
    with PLOT.open("wb") as file:
        save(figure, file, "png")
    print_table(
        ["Rule", "Slope in T", "Bound", "Slope in N", "Bound", "Of regret / ln N"],
        [(f"`{name}`", *each) for name, each in slopes.items()],
    )


def _interval(values: list[float]) -> str:
    estimate = Estimate.over([*np.array(values)])
    return f"{estimate.mean:z.2f} ± {estimate.margin:.2f}"


def _redrawn_against_kept() -> Iterator[list[str]]:
    for kind in get_args(WorldKind):
        losses, source = make_world(kind, 300, 5, np.random.default_rng(0)).losses(), Simulation(0)
        # FPL-ELF's own `season` relies on this very equality, so the plain one redraws here.
        seasons = (
            Rule.season(make_rule("fpl-elf"), losses, source, 4000),
            make_rule("fpl-self").season(losses, source, 4000),
        )
        totals = (held_losses(losses, picks).sum(axis=1) for picks in seasons)
        best = losses.sum(axis=0).min()
        yield [kind, *(_interval(((total - best) / WORST).tolist()) for total in totals)]


def _reversal(rounds: int, experts: int) -> Ints:
    """Half the field is perfect, then worst; the other half is the opposite."""
    is_early, is_first = np.arange(rounds) < rounds / 2, np.arange(experts) < experts / 2
    return loss_matrix(is_early[:, None] != is_first)


def _knockout_against_others() -> Iterator[list[str]]:
    for kind in (*get_args(WorldKind), "reversal"):
        for experts, rounds in ((10, 50), (10, 500), (100, 500)):
            generator, source = np.random.default_rng(0), Simulation(0)
            worlds = [
                _reversal(rounds, experts)
                if kind == "reversal"
                else make_world(kind, rounds, experts, generator).losses()
                for _ in range(20)
            ]
            cells = []
            for rule in map(make_rule, ("fpl-elf", "elf", "knockout")):
                runs = 10 if rule.name == "knockout" and rounds > 50 else 400
                results = [replay(rule, losses, source, runs) for losses in worlds]
                cells.append(_interval([result.regret for result in results]))
            raffle = np.mean([result.raffle_regret for result in results])
            yield [kind, f"{experts} x {rounds}", f"{raffle:.2f}", *cells]


def run(options: Namespace) -> None:
    _growth()
    print_table(["World, 5 x 300", "`fpl-elf`, redrawn", "`fpl-self`"], _redrawn_against_kept())
    print_table(
        ["World", "N x T", "Raffle", "`fpl-elf`", "`elf`", "`knockout`"], _knockout_against_others()
    )
