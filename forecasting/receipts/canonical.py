"""Canonical JSON: one value has one spelling, so its hash names it."""

import hashlib
from typing import Annotated, TypeAlias

import msgspec

Hash: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Signature: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{96}\Z")]
Whole: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**62)]

canonical = msgspec.json.Encoder(order="sorted").encode


class Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A field that a verifier would ignore could be changed freely, so none is allowed.

    A field with a default is optional, and absent when it has that value. So a format can gain
    one, and every file that was written before is still canonical.
    """


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
