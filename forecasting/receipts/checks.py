"""Checks that a receipt and a ledger share."""

from forecasting.batches import Progress, no_progress
from forecasting.errors import VerificationFailed
from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.canonical import sha256
from forecasting.receipts.receipt import Inputs, Outcome, hold_draw
from forecasting.units import Ints


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise VerificationFailed(otherwise)


def check_draw(
    inputs: Inputs,
    losses: Ints,
    commitment: str,
    secret_hex: str,
    beacon: BeaconRound | None,
    claimed: Outcome,
    progress: Progress = no_progress,
) -> None:
    secret = bytes.fromhex(secret_hex)
    require(sha256(secret) == commitment, "the secret does not match its commitment")
    require(inputs.uses_beacon == bool(beacon), "the beacon is missing, or was not announced")
    require(beacon is None or beacon.is_genuine(), "the beacon's signature is not drand's")
    outcome, _ = hold_draw(inputs, losses, secret, beacon, progress)
    require(outcome.explored == claimed.explored, "the exploration coin fell the other way")
    require(outcome.ranking == claimed.ranking, "the ranking is not the one that the draw gives")
    require(outcome.awards == claimed.awards, "the prizes are not those that the draw gives")
