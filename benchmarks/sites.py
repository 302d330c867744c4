"""Real sites on loopback, and simulated contests to fill them."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from forecasting.lab.worlds import make_world
from tests.support.services import wait_for
from tests.support.site import ROOT, Site, temporary_site

CUP = "tournaments/cup/"
_START = datetime(2020, 1, 1, tzinfo=UTC)

# Gives the first imported entries an account each, and an organiser to the tournament. Like the
# other scripts here, it uses only names that every version has.
_ACCOUNTS = """
import json
from django.test import Client
from tournament.experts.accounts import create_account
from tournament.experts.tokens import issue_token
cup = Tournament.objects.get(slug="cup")
people = [create_account("chair@example.org", "organiser", None, may_organise=True, is_admin=True)]
cup.organisers.add(people[0])
for entry in cup.entries.filter(expert=None).order_by("number")[:{count}]:
    entry.expert = create_account(f"{{entry.number}}@example.org", f"e{{len(people)}}", None)
    entry.save()
    people.append(entry.expert)
keys = {{each.name: issue_token(each, "benchmark", "full") for each in people}}
for each in people[:{browsers} + 1]:
    (browser := Client()).force_login(each)
    keys[each.name + " cookie"] = browser.cookies["sessionid"].value
print(json.dumps(keys))
"""


def on_each_version(
    options: Namespace, measure: Callable[[Site], Iterable[tuple[str, object]]]
) -> dict[str, dict[str, object]]:
    """Measures this checkout and the one `--beside` it, each on an empty site of its own."""
    checkouts = {"This version": ROOT}
    if options.beside:
        checkouts[Path(options.beside).name] = Path(options.beside).resolve()
    columns: dict[str, dict[str, object]] = {}
    for name, folder in checkouts.items():
        with temporary_site(embedded=options.sqlite, PYTHONPATH=str(folder)) as site:
            columns[name] = {}
            for work, figure in measure(site):
                columns[name][work] = figure
                print(name, work, figure, sep=": ", file=sys.stderr)
    return columns


def add_accounts(site: Site, count: int, browsers: int = 1) -> None:
    script = _ACCOUNTS.format(count=count, browsers=browsers)
    site.tokens |= json.loads(site.run("shell", "-v0", "-c", script))


def wait_until_idle(site: Site) -> None:
    def is_idle() -> bool:
        time.sleep(0.5)
        shown = site.api(None, "GET", CUP + "regret/")
        return shown["is_ready"] and all(row["regret"] is not None for row in shown["other_rules"])

    wait_for(is_idle, "the simulations", 900)


def write_contest(
    folder: Path, experts: int, events: int, unresolved: int, *, timed: bool
) -> list[Path]:
    """Yes-or-no events, a day apart. A timed file gives each forecast a row and its own time."""
    generator = np.random.default_rng(1)
    world = make_world("steady", events, experts, generator)
    percents = np.rint(100 / (1 + np.exp(-world.log_odds))).astype(int)
    closes = [_START + timedelta(days=event) for event in range(events)]
    paths = [folder / "events.csv", folder / "forecasts.csv"]
    with paths[0].open("w") as file:
        print("event,title,closes_at,outcome", file=file)
        for event, close in enumerate(closes):
            outcome = int(world.outcomes[event]) if event < events - unresolved else ""
            print(f"q{event},Simulated event {event}?,{close.isoformat()},{outcome}", file=file)
    with paths[1].open("w") as file:
        if not timed:
            print("expert", *(f"q{event}" for event in range(events)), sep=",", file=file)
            for expert, row in enumerate(percents.T.tolist()):
                print(f"Simulated {expert},{','.join(map(str, row))}", file=file)
            return paths
        print("expert,event,probability,submitted_at", file=file)
        for (event, expert), percent in np.ndenumerate(percents):
            at = closes[event] - timedelta(seconds=generator.uniform(1, 86_000))
            print(f"Simulated {expert},q{event},{percent},{at.isoformat()}", file=file)
    return paths
