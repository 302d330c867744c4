"""A live market of 2,000 experts x 100 events, with few forecasts and then with a million.

Then a small one with thousands of events open.
"""

import json
import statistics
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks import sites
from benchmarks.measuring import http_request, print_columns, rate, seconds
from benchmarks.site import _unit
from benchmarks.sites import CUP
from tests.support.services import wait_for
from tests.support.site import Site, temporary_site

EXPERTS, EVENTS, POINTS = 2000, 100, 10_000
_ROUNDS = 3
_BATCH = "first", "second", "third"
_OPEN_EVENTS, _FEW_EXPERTS = (300, 3000), 20

_ENTRIES = f"""
from tournament.entries.entering import add_entries
from tournament.ledger.writing import writing
with writing(Tournament.objects.get()) as ledger:
    add_entries(ledger, [Entry(name=f"Simulated {{number}}") for number in range({EXPERTS})])
"""
_FORECASTS = """
import random, time
from django.db import transaction
from tournament.arrays import pack
from tournament.machinery.storage import insert_rows
simulated = Entry.objects.filter(expert=None).order_by("number")
entries = list(simulated.values_list("pk", flat=True)[:{experts}])
for event in Event.objects.values_list("pk", flat=True):
    given = ((event, entry, time.time_ns() // 1000, pack([random.randrange(10**6)]))
             for _ in range({revisions}) for entry in entries)
    with transaction.atomic():
        insert_rows(Forecast, ("event_id", "entry_id", "at", "values"), given)
"""
# The first event has moved each minute for a week.
_PAST = f"""
import numpy as np, time
from django.db import transaction
from tournament.prices.history import add_points, locked_prices, save_prices
with transaction.atomic():
    event = Event.objects.get(number=1)
    price = locked_prices([event])[event.pk]
    times = time.time_ns() // 1000 + 60 * 10**6 * np.arange(-{POINTS}, 0)
    rows = np.random.default_rng(1).integers(40, 60, ({POINTS}, 1)) * 10**4
    price.day_ago, price.day_ago_until, price.was_live = [0.5], 0, True
    save_prices([price], add_points(price, event.question, times, rows))
"""


_MANY_EVENTS = """
from datetime import timedelta
from forecasting.questions import Binary
from forecasting.terms import Terms
from tournament.entries.entering import add_entries
from tournament.events.plans import Plan, fill
from tournament.events.publishing import add_events
from tournament.ledger.writing import writing
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.settings import Profile
cup = create_tournament(None, "cup", Profile("Cup"), Terms(scoring="average", live_market=True))
with writing(cup) as ledger:
    add_entries(ledger, [Entry(name=f"Simulated {{number}}") for number in range({experts} + 1)])
    end = ledger.at + timedelta(days=9)
    plan = Plan(title="Rain?", question=Binary(), opens_at=ledger.at, closes_at=end, due_at=end)
    add_events(ledger, [fill(Event(tournament=cup), plan) for _ in range({events})], publish=True)
"""
# One process does it all, so that its own clock covers the background work.
_COSTS = """
import json, time
from tournament.machinery.sweeps import all_sweeps
from tournament.resolution.closing import close_now
from tournament.resolution.deciding import settle
from tournament.resolution.results import Decision
from tournament.transfer.csv_tables import price_rows
def cost(action):
    started = time.process_time()
    action()
    for sweep in [*all_sweeps().values()] * 4:
        for key in sweep.due():
            sweep.run(key)
    return time.process_time() - started
cost(list)
event, started = Event.objects.get(number=1), time.process_time()
rows = list(price_rows(event.tournament))
print(json.dumps({
    "The rows of `prices.csv`": time.process_time() - started,
    "A close, with all that it sets off": cost(lambda: close_now(event, "Early.")),
    "A resolution, likewise": cost(lambda: settle(event, Decision("resolve", "yes"))),
}))
"""


def _costs_with_open_events(options: Namespace, events: int) -> dict[str, float]:
    with temporary_site(embedded=options.sqlite) as site:
        site.run("migrate")
        site.run("shell", "-v0", "-c", _MANY_EVENTS.format(experts=_FEW_EXPERTS, events=events))
        site.run("shell", "-v0", "-c", _FORECASTS.format(experts=_FEW_EXPERTS, revisions=1))
        return json.loads(site.run("shell", "-v0", "-c", _COSTS))


def _forecasters(site: Site, number: int) -> int:
    return site.api(None, "GET", f"{CUP}events/{number}/")["forecasters"] or 0


def _seconds_to_show(site: Site, number: int) -> float:
    before = _forecasters(site, number)
    for name in _BATCH:
        site.api(name, "POST", CUP + "forecasts/", [{"event": number, "probability": 0.9}])
    return seconds(partial(wait_for, lambda: _forecasters(site, number) > before, "the price"))


def _measure(site: Site, unit: float, experts: int, revisions: int) -> Iterator[tuple[str, float]]:
    site.run("shell", "-v0", "-c", _FORECASTS.format(experts=experts, revisions=revisions))
    least = experts - 1  # one of the entries has an account now, and is not simulated
    wait_for(lambda: _forecasters(site, EVENTS) >= least, "the prices", 300)
    api = f"/api/v1/{CUP}events/"
    for name, request in {
        "A live event's page": http_request("/t/cup/e/1/"),
        "The same, signed in": http_request("/t/cup/e/1/", session=site.tokens["e1 cookie"]),
        "100 live prices by API": http_request(api + "?limit=100"),
        "1,000 points of a history by API": http_request(api + "1/history/?offset=5000"),
    }.items():
        yield (
            f"{name}, units",
            unit / statistics.median(rate(site.port, [request]) for _ in range(_ROUNDS)),
        )
    waits = (_seconds_to_show(site, 5 * revisions + each) for each in range(5))
    yield "From a batch's last forecast to its price, longest of 5, s", max(waits)


def run(options: Namespace) -> None:
    with temporary_site(embedded=options.sqlite) as site:
        unit = _unit(site)
        site.serve()
        site.start_workers()
        site.found_cup(*_BATCH, scoring="average", live_market=True)
        for _ in range(EVENTS):
            site.add_event(seconds=86_400)
        site.run("shell", "-v0", "-c", _ENTRIES + _PAST)
        sites.add_accounts(site, 1)
        columns = {
            "10,000 forecasts": dict(_measure(site, unit, 100, 1)),
            "1,000,000 more": dict(_measure(site, unit, EXPERTS, 5)),
        }
        print(f"The unit: {unit:,.0f} requests a second.")
        print_columns("Work", columns)
    costs = {f"{it:,} open events": _costs_with_open_events(options, it) for it in _OPEN_EVENTS}
    print_columns("Processor seconds", costs)
