"""How large a request may be. Each limit is checked before the body is parsed."""

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from forecasting import limits
from tournament.machinery.errors import TooLarge

BODY_BYTES = 16 * 2**20
"""A form without files, or JSON."""
BODY_BYTES_WITH_FILES = 3 * limits.UPLOAD_BYTES + BODY_BYTES
SIGNED_OUT_BYTES = 256 * 2**10
# Parsed, each of these takes many times its length in memory.
_FORM_ESCAPES = 2_000_000
_JSON_VALUES = 2_000_000
_JSON_CONTAINERS = 250_000


def check_length(length: int, limit: int) -> None:
    if length > limit:
        message = gettext_lazy("The request is larger than {size} MB.")
        raise TooLarge(format_lazy(message, size=limit // 2**20))


def check_signed_out(length: int) -> None:
    if length > SIGNED_OUT_BYTES:
        message = gettext_lazy("Sign in to send more than {size} KB.")
        raise TooLarge(format_lazy(message, size=SIGNED_OUT_BYTES // 2**10))


def check_form(body: bytes) -> None:
    if body.count(b"%") > _FORM_ESCAPES:
        raise TooLarge(gettext_lazy("The form holds too much text. Send it in parts."))


def check_json(body: bytes) -> None:
    if body.count(b",") > _JSON_VALUES or body.count(b"[") + body.count(b"{") > _JSON_CONTAINERS:
        raise TooLarge(
            f"The body holds more than {_JSON_VALUES:,} values, or more than "
            f"{_JSON_CONTAINERS:,} lists and objects. Send it in parts."
        )
