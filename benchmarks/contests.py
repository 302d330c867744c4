"""The rules on real contests."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import print_table
from forecasting.batches import affordable
from forecasting.files.contest import Contest, read_contest
from forecasting.files.rows import Upload
from forecasting.odds import rule_odds
from forecasting.randomness import Simulation
from forecasting.regret import replay
from forecasting.rules import suited_rule
from forecasting.selection import Setting

CONTESTS = ("solar-flares", "metaculus-pros", "acx-2023", "replicats", "football")
RULES = ("fpl-elf", "elf", "knockout", "market")


def read_contests(options: Namespace, names: Sequence[str] = CONTESTS) -> dict[str, Contest]:
    if not options.data:
        sys.exit(f"Give --data FOLDER, with a folder for each of {', '.join(names)}.")
    return {name: _read(Path(options.data, name)) for name in names}


def _read(folder: Path) -> Contest:
    files = folder / "events.csv", next(folder.glob("forecasts.csv*"))
    return read_contest(*map(Upload.from_path, files))


def _rules(contest: Contest) -> list[str]:
    losses, edges, regrets = contest.losses(), [], []
    for name in RULES:
        rule = suited_rule(name, Setting(*losses.shape))
        draws = affordable(10**8, rule.draw_cost(*losses.shape), 1000, 400_000)
        edges.append(f"{rule_odds(rule, losses, Simulation(0), draws).edge:z.2f}")
        runs = affordable(5 * 10**8, rule.season_cost(*losses.shape), 10, 20_000)
        result = replay(rule, losses, Simulation(0), runs)
        regrets.append(f"{result.regret:.2f} ± {result.regret_se:.2f}")
    return ["{1:,} x {0:,}".format(*losses.shape), *edges, f"{result.raffle_regret:.2f}", *regrets]


def run(options: Namespace) -> None:
    contests = read_contests(options)
    rules = [f"`{name}`" for name in RULES]
    print_table(
        ["Contest", "N x T", f"Edge: {rules[0]}", *rules[1:], "Regret: raffle", *rules],
        ([name, *_rules(contest)] for name, contest in contests.items()),
    )
