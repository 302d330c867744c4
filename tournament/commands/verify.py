import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from forecasting.errors import VerificationFailed
from forecasting.receipts.verify import Verified, verify
from tournament.commands.output import add_json_option, print_json, progress_bar, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--head",
        metavar="HASH",
        help="a ledger hash that you saw earlier; the export must contain it",
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    try:
        with options.file.open("rb") as file, progress_bar("Verifying") as progress:
            verified = verify(file, progress, options.head)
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
    if verified.kind == "receipt":
        lines = [
            f"Valid: the draw {verified.name} gives the result in this receipt.",
            "Compare these with what was published before the draw:",
            f"  commitment   {verified.commitment}",
            f"  inputs hash  {verified.fingerprint}",
        ]
        lines += [f"  drand round  {verified.beacon_round}"] if verified.beacon else []
    else:
        lines = [
            f"Valid: the chain of {verified.name}, its losses, pools and prizes, and its "
            f"{verified.draws:,} draws all hold.",
            f"Compare its head with the site's: {verified.fingerprint}",
        ]
    if verified.imported_draws:
        lines.append(
            f"{verified.imported_draws:,} draws replay imported history: their secrets came "
            "after the outcomes."
        )
    if verified.pending_draws:
        lines.append(f"{verified.pending_draws:,} draws are due but not yet held.")
    if verified.beacon:
        return [*lines, "A drand beacon was used, so nobody could steer the result."]
    return [
        *lines,
        "No beacon was used: this proves the arithmetic, but whoever made the secret could "
        "have chosen it.",
    ]
