from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any

from anyascii import anyascii
from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import slugify

from forecasting.errors import InvalidInput
from forecasting.receipts.canonical import sha256
from tournament.pages.formatting import local_time
from tournament.pages.middleware import zone_names


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


class Form(forms.Form):
    @property
    def typed_zone(self) -> str:
        """The one that its times are in."""
        return timezone.get_current_timezone_name()

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Actions check their own input. This puts a refusal beside the field that it is about."""
        try:
            yield
        except InvalidInput as error:
            field = error.field if error.field in self.fields else None
            for line in str(error).splitlines():
                self.add_error(field, line)


def text_area(rows: int = 4, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea({"rows": rows}), **{"required": False, **options})


def slug_for(title: str) -> str:
    """An address in Latin letters. A title of punctuation alone gets one from its hash."""
    return slugify(anyascii(title))[:50].strip("-_") or sha256(title.encode())[:8]


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class _TimeField(forms.DateTimeField):
    stored: datetime | None = None

    def to_python(self, value: Any) -> Any:
        """An unchanged time is not read again: it may have seconds, or lie in a repeated hour."""
        if self.stored and value == self.widget.format_value(self.prepare_value(self.stored)):
            return self.stored
        return super().to_python(value)

    def prepare_value(self, value: Any) -> Any:
        return local_time(value).replace(tzinfo=None) if isinstance(value, datetime) else value


def time_field(**options: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return _TimeField(widget=widget, **options)


@lru_cache(16)
def _zone_options(chosen: str) -> SafeString:
    """Django renders a template for each option, which is slow for hundreds of zones."""
    options = (
        (name, " selected" * (name == chosen), name.replace("_", " "))
        for name in sorted(zone_names())
    )
    return format_html_join("", '<option value="{}"{}>{}</option>', options)


class ZoneSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attributes = format_html_join("", ' {}="{}"', {"name": name, **(attrs or {})}.items())
        return format_html("<select{}>{}</select>", attributes, _zone_options(str(value)))


class ZonedForm(Form):
    """Reads its times in the zone chosen on the form, with that date's own offset."""

    zone = forms.ChoiceField(
        label="Time zone",
        choices=lambda: ((name, name) for name in zone_names()),
        initial=timezone.get_current_timezone_name,
        widget=ZoneSelect,
    )

    @property
    def typed_zone(self) -> str:
        zone: str = self.data.get("zone", "")
        return zone if zone in zone_names() else "UTC"

    def full_clean(self) -> None:
        for name, field in self.fields.items():
            if isinstance(field, _TimeField):
                field.stored = self.initial.get(name)
        with timezone.override(self.typed_zone):
            super().full_clean()


class ReasonForm(Form):
    reason = forms.CharField(max_length=1000, help_text="Shown in public, in the ledger.")
