"""Email addresses as people paste them."""

import unicodedata

from django.core.exceptions import ValidationError
from django.core.mail.message import sanitize_address
from django.core.validators import validate_email

from forecasting.errors import InvalidInput

_LONGEST = 254


def clean_address(text: str, field: str = "email") -> str:
    """In lower case, without the invisible marks that copying from a mail program adds."""
    address = text.strip().lower()[: 2 * _LONGEST]
    if not address.isascii():
        address = "".join(it for it in address if unicodedata.category(it) != "Cf").strip()
    try:
        validate_email(address if len(address) <= _LONGEST else "")
        if not address.isascii():
            sanitize_address(address, "utf-8")
    except (ValidationError, ValueError):
        raise InvalidInput(f"“{address[:100]}” is not an email address.", field) from None
    return address
