"""Every page, endpoint and command, on tournaments of four sizes."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import sites
from benchmarks.measuring import command_cost, print_table, seconds
from tests.support.site import Site

Timings = Iterator[tuple[str, str]]

_PAGES = """
    ./ ?q=event&page=2 rules/ honesty/ forecast/ leaderboard/?page=2 leaderboard/?q=12
    leaderboard/embed/ regret/ experts/2/ results/ e/{last}/ draws/{last}/ ledger/ ledger/{record}/
    leaderboard.csv events.csv payouts.csv
""".split()
_ORGANISER_PAGES = "manage/ manage/people/ manage/settings/ e/{last}/resolve/".split()
_SITE_PAGES = "/ /me/ /me/data.json /advice/ /readyz /api/posts/?limit=100".split()
_ENDPOINTS = """
    ./ events/ events/{last}/ forecasts/ forecasts/?event={last} forecasts/?entry=2 entries/
    entries/2/ leaderboard/ leaderboard/?limit=100000 regret/ payouts/ draws/ draws/{last}/
    ledger/?event={last} draws/{last}/receipt/
""".split()

# Everyone forecasts a new event, which then closes. Prints the time that the task takes.
_CLOSE = """
import time
from datetime import timedelta
from django.utils.timezone import now
from forecasting.questions import Binary
from forecasting.units import microseconds
from tournament.draws.tasks import hold_closes
from tournament.events import forecasts, planning
from tournament.arrays import FloatsField, IntsField, as_bytes, ints_slice, pack, padded, unpack
from tournament.storage import insert_rows
cup, close = Tournament.objects.get(), now() + timedelta(seconds=3)
event = planning.create_event(cup, planning.Plan("Simulated?", Binary(), close, close))
rows = [
    (event.pk, entry, microseconds(event.opens_at) + entry, pack([entry % 100 * 10**4]), "")
    for entry in cup.entries.values_list("pk", flat=True)
]
insert_rows(Forecast, forecasts.COLUMNS, rows)
time.sleep(max(0, (close - now()).total_seconds()))
started = time.perf_counter()
hold_closes(cup.pk)
print(time.perf_counter() - started, event.number, Draw.objects.get(event=event).is_public)
"""


def _command(site: Site, *arguments: object) -> tuple[str, str]:
    taken, peak = command_cost([*site.program, *arguments], site.environment)
    return f"`truecast {arguments[0]}`", f"{taken:.1f} s, {peak:,.0f} MB"


def _milliseconds(site: Site, who: str, path: str) -> str:
    headers = {
        "Authorization": f"Token {site.tokens[who]}",
        "Cookie": f"sessionid={site.tokens[who + ' cookie']}",
    }

    def fetch() -> None:
        assert site.request("GET", path, headers=headers)[0] == 200, path

    return f"{seconds(fetch, 5) * 1000:,.0f} ms"


def _requests(site: Site, slug: str, last: int) -> Timings:
    [closed] = site.api(None, "GET", f"tournaments/{slug}/ledger/?event={last}&offset=1&limit=1")[
        "results"
    ]
    for who, start, paths in (
        ("e1", "", _SITE_PAGES),
        ("e1", "/t/{slug}/", _PAGES),
        ("organiser", "/t/{slug}/", _ORGANISER_PAGES),
        ("e1", "/api/v1/tournaments/{slug}/", _ENDPOINTS),
    ):
        for path in (start + path.removeprefix("./") for path in paths):
            filled = path.format(slug=slug, last=last, record=closed["seq"])
            yield f"`{path}`", _milliseconds(site, who, filled)


def _timings(site: Site, files: list[Path]) -> Timings:
    """With no files, on the demo."""
    slug = "cup" if files else "demo"
    if files:
        yield _command(site, "import", *files, "--tournament", slug)
        yield _command(site, "odds", *files)
        yield _command(site, "replay", *files)
        yield _command(site, "draw", *files, "--receipt", site.folder / "receipt.json")
    else:
        site.serve("--demo").kill()
        site.environment["TRUECAST_DATA_DIR"] += "/demo"
    sites.add_accounts(site, 1)
    taken, last, is_drawn = site.run("shell", "-v0", "-c", _CLOSE).split()
    assert is_drawn == "True"
    yield "A close with its draw", f"{float(taken) * 1000:,.0f} ms"
    yield _command(site, "export", slug, site.folder / "export.jsonl")
    yield _command(site, "verify", site.folder / "export.jsonl")
    yield _command(site, "backup", site.folder / "backup.gz")
    site.serve()
    sites.start_background_work(site)
    sites.wait_until_idle(site, slug)
    resolution = f"tournaments/{slug}/events/{last}/resolution/"
    resolve = partial(site.api, "organiser", "POST", resolution, {"outcome": "yes"})
    yield "A resolution", f"{seconds(resolve) * 1000:,.0f} ms"
    settled = seconds(partial(sites.wait_until_idle, site, slug))
    yield "Its odds, regret and comparisons, in the background", f"{settled:.0f} s"
    yield from _requests(site, slug, int(last))


def run(options: Namespace) -> None:
    columns: dict[str, dict[str, str]] = {}
    sizes = {"2,000 x 500": 2_000, "20,000 x 500": 20_000}
    for name in [*sizes, *["Football"] * bool(options.data), *["Demo"] * options.sqlite]:
        with sites.empty_site(on_sqlite=options.sqlite) as site:
            files = []
            if name in sizes:
                files = sites.write_contest(site.folder, sizes[name], 500, 0, timed=False)
            elif name == "Football":
                files = sorted(Path(options.data, "football").resolve().iterdir())
            columns[name] = {}
            for work, taken in _timings(site, files):
                columns[name][work] = taken
                print(name, work, taken, file=sys.stderr)
    rows = [
        [work, *(column.get(work, "") for column in columns.values())]
        for work in columns["2,000 x 500"]
    ]
    print_table(["Work", *columns], rows)
