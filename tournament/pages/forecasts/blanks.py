"""A template that is rendered once with blanks in it, and then filled in for each reader.

Everyone loads the Forecast page in the last minutes, and its fifty cards were most of its cost.
"""

import re
import secrets
from collections.abc import Mapping
from typing import Any

from django.template.loader import render_to_string

_MARK = secrets.token_hex(8)
"""Random, so that no event's text can pose as a blank."""
_BLANK = re.compile(rf"{_MARK}(\w+)\.")


def blank(name: str) -> str:
    return f"{_MARK}{name}."


class _Blanks:
    def __getitem__(self, name: str) -> str:
        return blank(name)


class WithBlanks:
    """In the template, `{{ blank.NAME }}` leaves a blank."""

    def __init__(self, template: str, context: dict[str, Any]) -> None:
        html = render_to_string(template, context | {"blank": _Blanks()})
        self._format = _BLANK.sub(r"{\1}", html.replace("{", "{{").replace("}", "}}"))

    def filled(self, html_by_name: Mapping[str, str]) -> str:
        return self._format.format_map(html_by_name)
