"""The one spelling of a number or a date."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from forecasting.errors import InvalidInput
from forecasting.language import gettext

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def not_a_number(text: str, field: str | None = None) -> InvalidInput:
    return InvalidInput(gettext("“%(text)s” is not a number.") % {"text": text}, field)


def not_a_date(text: str, field: str | None = None) -> InvalidInput:
    message = gettext("“%(text)s” is not a date such as 2027-03-14.")
    return InvalidInput(message % {"text": text}, field)


def spelled_number(text: str, field: str | None = None) -> str:
    """Plain digits, with no exponent and no spare zero or sign.

    >>> [spelled_number(text) for text in ("1e3", "+0.50", "-0")]
    ['1000', '0.5', '0']
    """
    if not _NUMBER.fullmatch(text.strip()):
        raise not_a_number(text, field)
    value = Decimal(text)
    whole, _, decimals = f"{value:f}".partition(".")
    return f"{whole}.{decimals}".rstrip("0").rstrip(".") if value else "0"


def spelled_date(text: str, field: str | None = None) -> str:
    with suppress(ValueError):
        if _DATE.fullmatch(text.strip()):
            return date.fromisoformat(text.strip()).isoformat()
    raise not_a_date(text, field)
