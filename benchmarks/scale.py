"""The commands, and the requests that grow with a tournament, on large ones."""

import secrets
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import sites
from benchmarks.measuring import (
    command_cost,
    print_columns,
    processor_seconds,
    seconds,
    web_processes,
)
from tests.support.services import Process, wait_for
from tests.support.site import Site

Figures = Iterator[tuple[str, object]]
_NOTICEABLE_SECONDS = 0.05

_PAGES = """
    ./ ?q=event&page=2 rules/ honesty/ forecast/ leaderboard/?page=2 leaderboard/?q=12
    leaderboard/embed/ regret/ experts/2/ results/ e/{last}/ draws/{last}/ ledger/ ledger/{record}/
    leaderboard.csv events.csv payouts.csv briefing/
""".split()
_ORGANISER_PAGES = """
    manage/ manage/people/ manage/settings/ e/{last}/resolve/ manage/activity/ manage/finalise/
    manage/gradebook/ manage/gradebook/2/ manage/people/pairs/
""".split()
_SITE_PAGES = "/ /me/ /me/data.json /inbox/ /advice/ /readyz /api/posts/?limit=100".split()
_ENDPOINTS = """
    ./ events/ events/{last}/ forecasts/ forecasts/?event={last} forecasts/?entry=2 entries/
    entries/2/ leaderboard/ leaderboard/?limit=100000 regret/ payouts/ draws/ draws/{last}/
    ledger/?event={last} draws/{last}/receipt/
""".split()

# Those that cost a stranger most.
_SIGNED_OUT = """
    /t/cup/ /t/cup/e/{last}/ /t/cup/e/{last}/forecasts/?page=3 /t/cup/experts/2/ /t/cup/series/
    /t/cup/leaderboard/?q=12 /t/cup/leaderboard/?since=2020-01-02 /t/cup/results/ /api/v1/schema/
    {api}leaderboard/?limit=100000 {api}events/?limit=1000 {api}entries/2/ {api}series/
    {api}forecasts/?event={last} {api}forecasts/?offset=99000&limit=1000
""".split()

# Everyone forecasts the newest event.
_FORECAST = """
from forecasting.units import microseconds
cup = Tournament.objects.get()
event = cup.events.latest("number")
Forecast.objects.bulk_create(
    Forecast(event=event, entry_id=entry, at=microseconds(event.opens_at) + 1, values=[600_000])
    for entry in cup.entries.values_list("pk", flat=True)
)
"""


def _command(site: Site, *arguments: object) -> Figures:
    taken, peak = command_cost([*site.program, *arguments], site.environment, site.folder)
    yield f"`truecast {arguments[0]}`, s", taken
    yield f"`truecast {arguments[0]}`, MB", peak


def _request_seconds(site: Site, who: str, path: str) -> float:
    headers = {
        "Authorization": f"Token {site.tokens[who]}",
        "Cookie": f"sessionid={site.tokens[who + ' cookie']}",
    }

    def fetch() -> None:
        assert site.request("GET", path, headers=headers)[0] == 200, path

    return seconds(fetch, 3)


def _requests(site: Site, last: int) -> Figures:
    [closed] = site.api(None, "GET", f"{sites.CUP}ledger/?event={last}&offset=2&limit=1")["results"]
    for who, start, paths in (
        ("e1", "", _SITE_PAGES),
        ("e1", "/t/cup/", _PAGES),
        ("organiser", "/t/cup/", _ORGANISER_PAGES),
        ("e1", f"/api/v1/{sites.CUP}", _ENDPOINTS),
    ):
        for path in (start + path.removeprefix("./") for path in paths):
            taken = _request_seconds(site, who, path.format(last=last, record=closed["seq"]))
            if taken > _NOTICEABLE_SECONDS:
                yield f"`{path}`, s", taken


def _strangers_requests(site: Site, web: Process, last: int) -> Figures:
    """The worst of three, each after a change that leaves nothing cached of the tournament."""
    used = partial(processor_seconds, web_processes(web.popen.pid))

    def cost(path: str) -> float:
        site.api("organiser", "PATCH", sites.CUP, {"description": secrets.token_hex()})
        before = used()
        site.request("GET", path.format(last=last, api=f"/api/v1/{sites.CUP}"))
        return used() - before

    for path in _SIGNED_OUT:
        yield f"Signed out, `{path}`, s of CPU", max(cost(path) for _ in range(3))


def _round(site: Site, web: Process) -> Figures:
    last = site.add_event()
    site.run("shell", "-v0", "-c", _FORECAST)
    sites.wait_until_idle(site)
    event = f"{sites.CUP}events/{last}/"

    def close() -> None:
        site.api("organiser", "POST", event + "close/", {"reason": "It is known."})
        wait_for(lambda: site.call(None, "GET", f"{sites.CUP}draws/{last}/")[0] == 200, "a draw")

    yield "From Close now until its draw, s", seconds(close)
    resolve = partial(site.api, "organiser", "POST", event + "resolution/", {"outcome": "yes"})
    yield "A resolution, s", seconds(resolve)
    idle = partial(sites.wait_until_idle, site)
    yield "Its odds, regret and comparisons, in the background, s", seconds(idle)
    yield from _requests(site, last)
    yield from _strangers_requests(site, web, last)


def _measure(write_files: Callable[[Path], list[Path]], site: Site) -> Figures:
    files = write_files(site.folder)
    yield from _command(site, "import", *files, "--tournament", "cup")
    yield from _command(site, "odds", *files)
    yield from _command(site, "replay", *files)
    yield from _command(site, "draw", *files, "--receipt", "receipt.json")
    yield from _command(site, "export", "cup", "export.jsonl")
    yield from _command(site, "verify", "export.jsonl")
    yield from _command(site, "backup", "backup.gz")
    with Site(site.folder / "copy", PYTHONPATH=site.environment["PYTHONPATH"]) as copy:
        yield from _command(copy, "restore", site.folder / "backup.gz")
    sites.add_accounts(site, 1)
    web = site.serve()
    site.start_workers()
    yield from _round(site, web)


def run(options: Namespace) -> None:
    contests: dict[str, Callable[[Path], list[Path]]] = {
        f"{experts:,} x 500": partial(
            sites.write_contest, experts=experts, events=500, unresolved=0, timed=False
        )
        for experts in (round(2000 * options.share), round(20_000 * options.share))
    }
    if options.data:
        contests["Football"] = lambda _: sorted(Path(options.data, "football").resolve().iterdir())
    columns = {
        f"{size}, {version}": figures
        for size, write_files in contests.items()
        for version, figures in sites.on_each_version(
            options, partial(_measure, write_files)
        ).items()
    }
    print_columns("Work", columns)
