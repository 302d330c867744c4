import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from textwrap import fill

from forecasting.errors import VerificationFailed
from forecasting.receipts.findings import Entry
from forecasting.receipts.interventions import HEADINGS, Intervention
from forecasting.receipts.records import REASONS
from forecasting.receipts.verify import Verified, verify
from tournament.commands.output import add_json_option, print_json, progress_bar, say

_SHOWN_OF_A_KIND = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--head",
        type=str.lower,
        metavar="HASH",
        help="a ledger hash that you saw earlier; the export must contain it",
    )
    parser.add_argument(
        "--entry",
        type=int,
        metavar="N",
        help="say whether this entry is in the final, and list its forecasts",
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    try:
        with options.file.open("rb") as file, progress_bar("Verifying") as progress:
            verified = verify(file, progress, options.head, options.entry)
    except VerificationFailed as failure:
        if not options.json:
            raise VerificationFailed(f"{options.file.name} is NOT valid. {failure}") from None
        print_json({"valid": False, "error": str(failure)})
        sys.exit(1)
    if options.json:
        print_json({"valid": True, **asdict(verified)})
    else:
        say("\n".join(_in_words(verified)))


def _in_words(verified: Verified) -> list[str]:
    lines = _receipt_facts(verified) if verified.kind == "receipt" else _export_facts(verified)
    for heading, claims in (("Proved:", verified.proved), ("Not proved:", verified.not_proved)):
        lines += ["", heading]
        lines += [
            fill(claim, 96, initial_indent="  - ", subsequent_indent="    ") for claim in claims
        ]
    if entry := verified.entry:
        lines += ["", _standing(entry), "Its forecasts in the ledger, in millionths:"]
        lines += [
            f"  event {each.event}, {each.at:%Y-%m-%d %H:%M:%S} UTC: {each.forecast}"
            for each in entry.forecasts
        ] or ["  nothing"]
    return lines


def _standing(entry: Entry) -> str:
    who = f"Entry {entry.number}, {entry.name!r},"
    if entry.is_in_final is None and entry.why_not:
        return f"{who} would NOT be in the final, which is still to come. {entry.why_not}"
    if entry.is_in_final is None:
        return f"{who} is admitted and not excluded. The final is still to come."
    if entry.is_in_final:
        return f"{who} is in the final."
    return f"{who} is NOT in the final. {entry.why_not}"


def _receipt_facts(verified: Verified) -> list[str]:
    return [
        f"Valid: the draw {verified.name} gives the result in this receipt.",
        "Compare these with what was published before the draw:",
        f"  commitment   {verified.commitment}",
        f"  inputs hash  {verified.fingerprint}",
        *[f"  drand round  {verified.beacon_round}"] * verified.beacon,
    ]


def _export_facts(verified: Verified) -> list[str]:
    lines = [
        f"Valid: the ledger of {verified.name}, with its {verified.draws:,} draws.",
        f"Compare its head with the site's: {verified.fingerprint}",
        "",
        "These rest on the word of the organisers and the server, and can change who is paid:",
        f"  late records: {verified.late_records:,}",
        f"  draws due but not held: {verified.pending_draws:,}",
        f"  imported forecasts: {verified.imported_forecasts:,}",
    ]
    for kind, heading in HEADINGS.items():
        alike = [each for each in verified.interventions if each.kind == kind]
        lines.append(f"  {heading.lower()}: {len(alike):,}")
        lines += map(_named, alike[:_SHOWN_OF_A_KIND])
        if len(alike) > _SHOWN_OF_A_KIND:
            lines.append(f"    and {len(alike) - _SHOWN_OF_A_KIND:,} more, which --json lists")
    return lines


def _named(it: Intervention) -> str:
    """People's words are quoted, so that none can pass for a line of the verdict."""
    places = {"record": it.record, "event": it.event, "entry": it.entry}
    place = ", ".join(f"{name} {number}" for name, number in places.items() if number)
    if it.former_title:
        place += f", which was {it.former_title!r}"
    why = filter(None, [it.code and REASONS[it.code], it.reason and repr(it.reason)])
    return f"    {place}: {' '.join(why) or 'no reason given'}"
