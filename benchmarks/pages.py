"""Every row of the role table, and so every page, form and endpoint, at two sizes.

It runs in one process on SQLite, and measures processor time, with each change rolled back.
"""

import os
import random
import statistics
import time
from argparse import Namespace
from importlib import import_module
from typing import Any

import django
import time_machine
from django.conf import settings
from django.test.utils import setup_databases, setup_test_environment

from benchmarks.measuring import print_table

EXPERTS = 3000
RESOLVED = 100
OPEN = 50
_SHOWN = 25
_TURNS = 7


def _enlarge(world: Any, experts: int) -> None:
    from tests.tournament.season import account, work
    from tournament.entries.admission import join
    from tournament.forecasts.submitting import NewForecast, submit

    chance = random.Random(1)
    tournament = world.tournament
    entries = [join(tournament, account(f"e{it}"), tournament.join_code) for it in range(experts)]
    past = [world.event(title=f"Simulated {it}?") for it in range(RESOLVED)]
    events = past + [world.event(hours=99, title=f"Simulated {it}?") for it in range(OPEN)]
    events += [world.events["open"]]
    for entry in [*world.entries.values(), *entries]:
        submit(
            tournament,
            entry,
            [NewForecast(it.number, [chance.randint(1, 99) / 100]) for it in events],
        )
    world.close(past[-1])
    for event in past:
        world.resolve(event, chance.choice(["yes", "no"]))
    world.values |= {"resolved": past[-1].number, "resolved_id": past[-1].pk}
    work()


def _sign_in(world: Any) -> None:
    from tests.tournament.roles import LIMITED, SIGNED_IN
    from tests.tournament.season import Api, browser_of

    world.cookies = {role: browser_of(role).cookies for role in SIGNED_IN - {LIMITED}}
    world.tokens = {role: Api(role).client.defaults for role in world.cookies}


def _costs(world: Any) -> dict[str, tuple[float, float | None]]:
    """Milliseconds: the median for someone signed in, and the worst for a stranger if let in."""
    from tests.tournament import test_roles as table
    from tests.tournament.roles import EXPERT, LIMITED, ORGANISER, STRANGER

    def milliseconds(call: Any, role: str, values: dict[str, Any]) -> list[float]:
        times = []
        for _ in range(3):
            with table.undone():
                client = table.client_for(world, role, call)
                started = time.process_time()
                table.send(call, client, values)
                times.append(1000 * (time.process_time() - started))
        return times

    costs = {}
    for call in table.CALLS:
        roles = [it for it in (EXPERT, ORGANISER, *sorted(call.allowed)) if it in call.allowed]
        if roles := [role for role in roles if role != LIMITED]:
            with table.undone():
                values = world.values | ((call.given and call.given(world)) or {})
                worst = max(milliseconds(call, STRANGER, values)) if STRANGER in roles else None
                costs[call.request] = statistics.median(milliseconds(call, roles[0], values)), worst
    return costs


def _languages(world: Any) -> list[list[object]]:
    """An expert's pages against English. Languages take turns, and a page counts at its least."""
    from tests.tournament import test_roles as table
    from tests.tournament.roles import EXPERT

    least: dict[str, dict[str, float]] = {code: {} for code, _ in settings.LANGUAGES}
    for call in table.CALLS:
        if call.method != "GET" or EXPERT not in call.allowed or call.given:
            continue
        client, path = table.client_for(world, EXPERT, call), call.path.format(**world.values)
        for code in [*least] * _TURNS:
            client.get(path, headers={"Accept-Language": code})  # a change of language is stored
            started = time.process_time()
            if "Content-Language" in client.get(path, headers={"Accept-Language": code}):
                taken = time.process_time() - started
                least[code][path] = min(taken, least[code].get(path, taken))
    english = least.pop("en")
    ratios = {code: [it[path] / english[path] for path in english] for code, it in least.items()}
    return [[code, len(it), statistics.median(it), max(it)] for code, it in ratios.items()]


def run(options: Namespace) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    setup_test_environment()
    setup_databases(0, interactive=False)
    with time_machine.travel(import_module("tests.tournament.conftest").START, tick=False) as clock:
        world = import_module("tests.tournament.world").World(clock)
        _sign_in(world)
        small = _costs(world)
        print_table(["Against English", "Pages", "The median", "The worst"], _languages(world))
        _enlarge(world, round(EXPERTS * options.share))
        large = _costs(world)
    medians = [statistics.median(cost for cost, _ in it.values()) for it in (small, large)]
    slowest = sorted(large, key=lambda name: -max(filter(None, large[name])))[:_SHOWN]
    print_table(
        ["Request", "Small, ms", "Large, ms", "Large, signed out, ms"],
        [
            [f"The median of {len(large)}", *medians, ""],
            *([f"`{it}`", small[it][0], large[it][0], large[it][1] or ""] for it in slowest),
        ],
    )
