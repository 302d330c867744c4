"""Real sites on loopback, and simulated contests to fill them."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from forecasting.lab.worlds import make_world
from tests.support.services import Postgres, Redis, wait_for
from tests.support.site import Site

CUP = "tournaments/cup/"
_START = datetime(2020, 1, 1, tzinfo=UTC)

# Gives the first imported entries an account each, and an organiser to the tournament.
_ACCOUNTS = """
import json
from django.test import Client
from tournament.events.tournaments import add_organiser
from tournament.experts.accounts import create_account
from tournament.experts.tokens import issue_token
cup = Tournament.objects.get()
people = [create_account("chair@example.org", "organiser", None, may_organise=True, is_admin=True)]
add_organiser(cup, people[0].email)
for entry in cup.entries.filter(expert=None).order_by("number")[:{count}]:
    entry.expert = create_account(f"{{entry.number}}@example.org", f"e{{len(people)}}", None)
    entry.save()
    people.append(entry.expert)
keys = {{each.name: issue_token(each, "benchmark", "full") for each in people}}
for each in people[:2]:
    (browser := Client()).force_login(each)
    keys[each.name + " cookie"] = browser.cookies["sessionid"].value
print(json.dumps(keys))
"""


@contextmanager
def empty_site(*, on_sqlite: bool) -> Iterator[Site]:
    with ExitStack() as stack:
        folder, settings = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if not on_sqlite:
            settings = {
                "DATABASE_URL": stack.enter_context(Postgres()).new_database(),
                "REDIS_URL": stack.enter_context(Redis(folder)).url,
                "TRUECAST_WORKERS": "2",
            }
        # An installed package has its bytecode.
        settings["PYTHONDONTWRITEBYTECODE"] = ""
        yield stack.enter_context(Site(folder / "site", **settings))


def start_background_work(site: Site) -> None:
    if site.environment["REDIS_URL"]:
        site.start("worker", "--queue", "closes")
        site.start("worker", "--queue", "slow")
        site.start("beat")


def add_accounts(site: Site, count: int) -> None:
    site.tokens |= json.loads(site.run("shell", "-v0", "-c", _ACCOUNTS.format(count=count)))


def wait_until_idle(site: Site, slug: str = "cup") -> None:
    def is_idle() -> bool:
        time.sleep(0.5)
        shown = site.api(None, "GET", f"tournaments/{slug}/regret/")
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
