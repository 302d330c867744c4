"""The rush of tests/system/rush.py at full size, and what its page costs."""

import asyncio
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks import sites
from benchmarks.measuring import print_columns, processor_seconds, web_processes
from tests.support.site import Site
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


def run(options: Namespace) -> None:
    print_columns("The page", sites.on_each_version(options, _page_costs))
    size = Size.share_of_full(options.share)
    print_columns(
        "The rush", sites.on_each_version(options, lambda site: Rush(site, size).run().items())
    )
