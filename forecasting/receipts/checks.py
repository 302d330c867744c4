"""Checks that a receipt and a ledger share."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from forecasting.batches import Progress, no_progress
from forecasting.errors import BeaconUnavailable, TruecastError, VerificationFailed
from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.canonical import sha256
from forecasting.receipts.receipt import Outcome, Setup


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise VerificationFailed(otherwise)


@contextmanager
def checking(what: str) -> Iterator[None]:
    """Whatever is wrong inside becomes a verdict that names the place."""
    try:
        yield
    except BeaconUnavailable:
        raise  # this says nothing about the file
    except (TruecastError, msgspec.MsgspecError, UnicodeError, OverflowError) as error:
        raise VerificationFailed(f"{what}: {str(error).rstrip('.')}.") from None
    except RecursionError:
        raise VerificationFailed(f"{what}: it is nested too deeply.") from None


def check_draw(
    setup: Setup,
    commitment: str,
    secret_hex: str,
    beacon: BeaconRound | None,
    claimed: Outcome,
    progress: Progress = no_progress,
) -> None:
    secret = bytes.fromhex(secret_hex)
    require(sha256(secret) == commitment, "the secret does not match its commitment")
    require(beacon is None or beacon.is_genuine(), "the beacon's signature is not drand's")
    outcome, _ = setup.hold(secret, beacon, progress)
    require(outcome.explored == claimed.explored, "the exploration coin fell the other way")
    require(outcome.ranking == claimed.ranking, "the ranking is not the one that the draw gives")
    require(outcome.awards == claimed.awards, "the prizes are not those that the draw gives")
