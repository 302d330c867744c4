"""The busiest requests, on 2,000 experts x 100 events, with the background work running."""

import random
import statistics
import sys
from argparse import Namespace
from functools import partial

from benchmarks import sites
from benchmarks.measuring import descendants, http_request, megabytes, print_table, rate, seconds
from benchmarks.sites import CUP
from tests.support.services import Process, free_port, wait_for
from tests.support.site import Site

EXPERTS, EVENTS, UNRESOLVED = 2000, 100, 5
_ROUNDS = 3
_API = f"/api/v1/{CUP}"


def _gunicorn(site: Site, application: str, port: int) -> Process:
    command = [sys.executable, "-m", "gunicorn", "-w2", f"-b127.0.0.1:{port}", application]
    site.processes.append(Process(command, site.log, env=site.environment, cwd=site.folder))
    return site.processes[-1]


def _requests(site: Site) -> dict[tuple[str, object], list[bytes]]:
    """By the work's name and its target."""
    chance = random.Random(1)
    tokens = [site.tokens[f"e{number}"] for number in range(1, EXPERTS + 1)]
    numbers = [site.add_event() for _ in range(EVENTS)]

    pages = [f"/t/cup/leaderboard/?page={page}" for page in range(1, 41)]

    def forecasts(count: int) -> bytes:
        body = [{"event": n, "probability": chance.random()} for n in chance.sample(numbers, count)]
        return http_request(_API + "forecasts/", body, chance.choice(tokens))

    return {
        ("One forecast by API", 9): [forecasts(1) for _ in range(5000)],
        ("100 forecasts in one request", 100): [forecasts(100) for _ in range(500)],
        ("A page of the leaderboard", 4): list(map(http_request, pages)),
        ("The same, signed in, with one's own rank", "none"): [
            http_request(page, session=site.tokens["e1 cookie"]) for page in pages
        ],
        ("All its rows by API", 40): [http_request(f"{_API}leaderboard/?limit={EXPERTS}")],
        ("100 events with their crowd forecasts", 40): [http_request(_API + "events/?limit=100")],
    }


def _resolution_seconds(site: Site, number: int) -> float:
    def top() -> float:
        return site.api(None, "GET", CUP + "leaderboard/?limit=50")["results"][0]["mean_loss"]

    def resolve() -> None:
        site.api("organiser", "POST", f"{CUP}events/{number}/resolution/", {"outcome": "yes"})
        assert top() != before

    sites.wait_until_idle(site)
    before = top()
    return seconds(resolve)


def _cold_start(site: Site, application: str, path: str) -> float:
    """A new Python loads the application and answers one request."""
    script = (
        f"import os, wsgiref.util; from {application} import application\n"
        f"wsgiref.util.setup_testing_defaults(request := {{'PATH_INFO': '{path}'}})\n"
        "application(request, lambda status, headers: os._exit(not status.startswith('200')))"
    )
    python = Site(site.folder, [sys.executable], **site.environment)
    return seconds(partial(python.run, "-c", script), 7)


def run(options: Namespace) -> None:
    with sites.empty_site(on_sqlite=options.sqlite) as site:
        files = sites.write_contest(site.folder, EXPERTS, EVENTS, UNRESOLVED, timed=True)
        site.run("import", *files, "--tournament", "cup")
        sites.add_accounts(site, EXPERTS)
        bare_start = _cold_start(site, "benchmarks.bare", "/")
        start = _cold_start(site, "tournament.asgi", "/t/cup/leaderboard/")

        _gunicorn(site, "benchmarks.bare:application", bare := free_port())
        if options.gunicorn:
            web = _gunicorn(site, "tournament.wsgi:application", site.port)
        else:
            web = site.serve()
        wait_for(lambda: rate(bare, [http_request("/")], 1), "the bare view")
        unit = statistics.median(rate(bare, [http_request("/")]) for _ in range(_ROUNDS))
        site.wait_until_ready()
        sites.start_background_work(site)
        work = _requests(site)
        sites.wait_until_idle(site)

        rows = []
        for (name, target), requests in work.items():
            measured = statistics.median(rate(site.port, requests) for _ in range(_ROUNDS))
            rows.append((name, f"{measured:,.0f} a second", unit / measured, target))
        numbers = range(EVENTS - UNRESOLVED + 1, EVENTS + 1)
        wait = statistics.median(_resolution_seconds(site, number) for number in numbers)
        memory = max(map(megabytes, descendants(web.popen.pid)))
        for path in ["/accounts/login/", "/t/cup/e/1/", "/t/cup/regret/", "/honesty/"]:
            rate(site.port, [http_request(path)], 0.3)
        memory_later = max(map(megabytes, descendants(web.popen.pid)))
        rows += [
            ("Resolve, until the leaderboard shows it", f"{wait:.3f} s", unit * wait, 1000),
            ("Memory of a web worker, in MB", "", memory, 100),
            ("The same, once the sign-in pages are loaded too", "", memory_later, 100),
            ("Cold start, against bare Django's", f"{start:.2f} s", start / bare_start, 3),
        ]
        print(f"The unit: {unit:,.0f} requests a second.")
        print_table(["Work", "Measured", "Cost", "Target"], rows)
