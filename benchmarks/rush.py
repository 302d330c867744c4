"""The rush of tests/system/rush.py at full size, and what its page costs."""

import asyncio
import random
import time
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks import sites
from benchmarks.measuring import (
    megabytes,
    print_columns,
    print_table,
    processor_seconds,
    web_processes,
)
from tests.support.services import wait_for
from tests.support.site import Site, temporary_site
from tests.system.rush import PAGE, Rush, Size

_TIMED_EXPERTS = 200


def _page_costs(site: Site) -> Iterator[tuple[str, object]]:
    """In the web processes, one expert after another."""
    rush = Rush(site, Size(_TIMED_EXPERTS, latecomers=0))
    rush.prepare()
    used = partial(processor_seconds, web_processes(rush.web.popen.pid))

    async def load() -> list[dict[str, str]]:
        return [await rush.filled_form(entry + 1) for entry in range(_TIMED_EXPERTS)]

    async def save(forms: list[dict[str, str]]) -> None:
        for expert, form in zip(rush.experts, forms, strict=True):
            assert (await expert.visit(PAGE, form)).status == 302

    forms = asyncio.run(load())
    for name, work in [("Saving", partial(save, forms)), ("Loading", load)]:
        before = used()
        asyncio.run(work())
        yield f"{name} the page, ms of CPU", (used() - before) * 1000 / _TIMED_EXPERTS


def _quiet_closes(site: Site) -> Iterator[float]:
    for _ in range(10):
        ahead = random.uniform(0.3, 1.3)  # so that the sweep is met at any phase
        close = time.time() + ahead
        draw = partial(site.call, None, "GET", f"{sites.CUP}draws/{site.add_event(ahead)}/")
        wait_for(lambda draw=draw: draw()[0] == 200, "the draw")
        yield time.time() - close


def run(options: Namespace) -> None:
    print_columns("The page", sites.on_each_version(options, _page_costs))
    with temporary_site(embedded=options.sqlite) as site:
        rush = Rush(site, Size.share_of_full(options.share))
        report = rush.run()
        report["a web process afterwards, MB"] = max(
            map(megabytes, web_processes(rush.web.popen.pid))
        )
        report["slowest of ten quiet closes, to its draw, s"] = max(_quiet_closes(site))
    print_table(["The rush", "Measured"], report.items())
