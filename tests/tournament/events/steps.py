"""What the tests of an organiser's work share."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.errors import InvalidInput
from tests.tournament.season import CUP, Api, browser_of
from tournament.events.edits import Change
from tournament.events.planning import change_event

MONEY = {"prizes": (10_000,), "unit": "EUR"}


def later(**time):
    return timezone.now() + timedelta(**time)


def refused(words):
    return pytest.raises(InvalidInput, match=words)


def change(event, publish=None, reason="A reason.", **fields):
    change_event(event, Change(fields=fields, publish=publish, reason=reason))


def fresh(event):
    event.refresh_from_db()
    return event


def send(method, path, body=None, expect=None):
    """As the organiser, to the API. A refusal gives its message."""
    reply = Api("organiser")(method, CUP + path, body, expect)
    return reply["error"]["message"] if expect and expect >= 400 else reply


def last_record(season):
    return season.tournament.ledger.order_by("seq").last().record.body


class OpenForm:
    """A form as the organiser's browser holds it, to be sent later."""

    def __init__(self, url):
        self.url = url
        self.client = browser_of("organiser")
        self.page = self.client.get(url)
        form = self.page.context["form"]
        values = {field.name: field.field.widget.format_value(field.value()) for field in form}
        self.fields = {name: value for name, value in values.items() if value}
        self._keep_hidden_fields()

    def send(self, **typed):
        self.page = self.client.post(self.url, self.fields | typed)
        self._keep_hidden_fields()
        return self.page

    def confirm(self, **typed):
        return self.send(**typed, confirm=self.send(**typed).context["token"])

    def _keep_hidden_fields(self):
        hidden = r'<input\s+type="hidden"\s+name="(shown|event)"\s+value="(.*?)"'
        for name, value in re.findall(hidden, self.page.content.decode(), re.DOTALL):
            self.fields[name] = html.unescape(value)
