"""How verifying grows with the number of events, and what the largest files cost."""

import resource
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks import sites
from benchmarks.measuring import command_cost, print_columns
from tests.support.site import ROOT, Site

_EXPERTS, _FEW, _MANY = 600, 250, 1500


def _cost(site: Site, *arguments: object) -> tuple[float, float]:
    """Seconds of processor time, and peak memory in MB."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    _, peak = command_cost([*site.program, *arguments], site.environment, site.folder)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak


def _export(site: Site, experts: int, events: int) -> tuple[list[Path], Path]:
    """Of an imported contest, with a draw for each event."""
    slug = f"cup-{experts}-{events}"
    (folder := site.folder / slug).mkdir()
    files = sites.write_contest(folder, experts, events, 0, timed=False)
    site.run("import", *files, "--tournament", slug)
    site.run("export", slug, folder / "export.jsonl")
    return files, folder / "export.jsonl"


def _growth(site: Site) -> Iterator[tuple[str, object]]:
    def least(file: Path) -> float:
        return min(_cost(site, "verify", file)[0] for _ in range(3))

    start = least(ROOT / "tests/forecasting/golden/elf.json")
    few, many = (least(_export(site, _EXPERTS, events)[1]) - start for events in (_FEW, _MANY))
    yield f"`verify`, {_EXPERTS} x {_FEW:,}: CPU seconds", few
    yield f"`verify`, {_EXPERTS} x {_MANY:,}: CPU seconds", many
    yield "Their ratio", many / few


def _largest(site: Site, experts: int) -> Iterator[tuple[str, object]]:
    files, export = _export(site, experts, 500)
    for name, arguments in (
        ("`draw`", ("draw", *files, "--receipt", "receipt.json", "--prize", 100)),
        ("`verify` of its receipt", ("verify", "receipt.json")),
        ("`verify` of an export", ("verify", export)),
    ):
        seconds, peak = _cost(site, *arguments)
        yield f"{name}, {experts:,} x 500: CPU seconds", seconds
        yield f"{name}, {experts:,} x 500: peak MB", peak


def run(options: Namespace) -> None:
    columns = {}
    with tempfile.TemporaryDirectory() as name:
        for place, checkout in enumerate(filter(None, (str(ROOT), options.beside))):
            with Site(Path(name, f"site{place}"), PYTHONPATH=checkout) as site:
                columns["Beside" if place else "This checkout"] = column = dict(_growth(site))
                if not place:  # an older one needs many minutes and gigabytes
                    column |= _largest(site, round(20_000 * options.share))
    print_columns("Verifying", columns)
