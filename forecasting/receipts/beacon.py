"""The drand quicknet beacon: public randomness that nobody knows before its time."""

import hashlib
import http.client
import re
import urllib.request
from datetime import UTC, datetime, timedelta

import msgspec

from forecasting.errors import BeaconUnavailable, InvalidInput
from forecasting.receipts.canonical import Signature, Strict, Whole

DEFAULT_RELAY = "https://api.drand.sh"
CHAIN_HASH = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
_PUBLIC_KEY = bytes.fromhex(
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
    "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
    "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
_DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_GENESIS = datetime.fromtimestamp(1692803367, UTC)
_PERIOD = timedelta(seconds=3)
ROUND_NOTICE = timedelta(minutes=1)
FINAL_NOTICE = timedelta(minutes=10)
"""A draw's beacon round comes this long after its moment: time for an entrant to keep a head."""
_TIMEOUT_SECONDS = 5
_REPLY_BYTES = 4096


class BeaconRound(Strict, frozen=True):
    round: Whole
    signature: Signature

    def randomness(self) -> bytes:
        return hashlib.sha256(bytes.fromhex(self.signature)).digest()

    def is_genuine(self) -> bool:
        try:
            from py_arkworks_bls12381 import GT, G1Point, G2Point  # a web process rarely needs it
        except ImportError:
            raise BeaconUnavailable(
                "Checking drand's signature needs a library that is not installed here. "
                "Install Truecast with its extra `beacon`."
            ) from None
        try:
            signature = G1Point.from_compressed_bytes(bytes.fromhex(self.signature))
        except ValueError:
            return False
        message = hashlib.sha256(self.round.to_bytes(8)).digest()
        signed = G1Point.hash_to_curve(message, _DOMAIN)
        key = G2Point.from_compressed_bytes(_PUBLIC_KEY)
        return bool(GT.pairing_check([signature, -signed], [G2Point(), key]))


class _Reply(msgspec.Struct):
    signature: Signature


def due_at(round_number: int) -> datetime:
    if not 1 <= round_number <= 10**10:
        raise InvalidInput(f"drand has no round {round_number}.")
    return _GENESIS + (round_number - 1) * _PERIOD


def due_in_words(round_number: int) -> str:
    return f"{due_at(round_number):%Y-%m-%d %H:%M:%S} UTC"


def first_round_after(moment: datetime) -> int:
    return (moment - _GENESIS) // _PERIOD + 2


def pasted(text: str, round_number: int) -> BeaconRound:
    """From a signature, or the whole of a relay's reply. Whoever pastes it need not be trusted."""
    found = re.search(r"\b[0-9a-f]{96}\b", text.lower())
    if found is None:
        raise InvalidInput("A signature is 96 digits and letters from a to f.", "signature")
    beacon = BeaconRound(round_number, found[0])
    if not beacon.is_genuine():
        raise InvalidInput(f"That is not drand's signature for round {round_number}.", "signature")
    return beacon


def address_of(relay: str, round_number: int) -> str:
    return f"{relay.rstrip('/')}/{CHAIN_HASH}/public/{round_number}"


def fetch(relay: str, round_number: int) -> BeaconRound:
    url = address_of(relay, round_number)
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            reply = msgspec.json.decode(response.read(_REPLY_BYTES), type=_Reply)
    except (OSError, http.client.HTTPException, ValueError) as error:
        raise BeaconUnavailable(
            f"The drand relay did not give round {round_number}: {error}"
        ) from error
    beacon = BeaconRound(round_number, reply.signature)
    if not beacon.is_genuine():
        raise BeaconUnavailable(f"The drand relay gave a false signature for round {round_number}.")
    return beacon
