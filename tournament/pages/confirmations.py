"""Forms that are little more than a button."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpRequest

from forecasting.errors import InvalidInput
from tournament.pages.change_forms import ChangeForm, Fact


class Confirmation(ChangeForm):
    """It is given the facts that its page shows, and asks again if they change."""

    def __init__(self, facts: Mapping[str, Fact], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._given_facts = facts

    def facts(self) -> Mapping[str, Fact]:
        return self._given_facts


@contextmanager
def telling_refusals(request: HttpRequest) -> Iterator[None]:
    """With no field to stand beside, a refusal goes to the top of the next page."""
    try:
        yield
    except InvalidInput as error:
        messages.error(request, str(error))
