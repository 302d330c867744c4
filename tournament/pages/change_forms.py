"""Forms that change something stored, which someone else may change while the form is open.

The page carries what it showed. When it comes back, a field that was left alone takes the value
that is stored by then. If one was changed both here and elsewhere, the form shows both and asks.

    with locked(request, panel):
        form = PanelForm(posted(request), initial=outline_of(panel))
        if form.is_valid():
            change_panel(panel, **form.cleaned_data)
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import msgspec
from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Model
from django.http import Http404, HttpRequest
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from tournament.pages.formatting import day_and_time
from tournament.pages.forms import Form

Fact: TypeAlias = str | datetime
_Value: TypeAlias = list[str] | datetime
"""What a browser sends for a field. A time is kept whole, since the form's zone may change."""


class _Shown(msgspec.Struct):
    fields: dict[str, _Value]
    facts: dict[str, _Value]


class Clash(NamedTuple):
    """A field that was changed both in the form and elsewhere."""

    label: str
    stored: str
    typed: str
    answer: str
    """The name of the buttons that choose between the two."""


class ChangedFact(NamedTuple):
    label: str
    before: str
    now: str


@contextmanager
def locked(request: HttpRequest, *rows: Model) -> Iterator[None]:
    """If a form was sent, locks and reloads the rows in this order. A tournament comes first."""
    if request.method != "POST":
        yield
        return
    with transaction.atomic():
        for row in rows:
            locking = row.__class__._default_manager.select_for_update(no_key=True)
            try:
                row.refresh_from_db(from_queryset=locking)
            except ObjectDoesNotExist:
                raise Http404 from None
        yield


def _as_sent(field: forms.Field, value: Any) -> list[str]:
    if isinstance(field, forms.BooleanField):
        return ["on"] if value else []
    shown = field.widget.format_value(field.prepare_value(value))
    parts = shown if isinstance(shown, list) else [shown]
    return sorted(filter(None, (str(it or "").replace("\r\n", "\n").strip() for it in parts)))


def _recorded(field: forms.Field, value: Any) -> _Value:
    return value if isinstance(value, datetime) else _as_sent(field, value)


def _words(value: _Value) -> str:
    return day_and_time(value) if isinstance(value, datetime) else ", ".join(value)


def _field_words(field: forms.Field, sent: list[str]) -> str:
    if isinstance(field, forms.BooleanField):
        return gettext("Yes") if sent else gettext("No")
    if isinstance(field, forms.DateTimeField):
        return _words(sent).replace("T", " ")
    labels = {str(value): str(label) for value, label in getattr(field, "choices", ())}
    return _words([labels.get(it, it) for it in sent or [""]])


class ChangeForm(Form):
    """Its initial values are those stored now. A page laid out by hand shows `meanwhile`."""

    template_name = "parts/change_form.html"
    shown_name = "shown"
    """Of the hidden field. Two forms that are sent together need one each."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.clashes: list[Clash] = []
        self.changed_facts: list[ChangedFact] = []

    def facts(self) -> Mapping[str, Fact]:
        """By label, what the change rests on beside the fields. If one changed, the form asks."""
        return {}

    @property
    def shown(self) -> str:
        """Always of what is stored now: whoever sends the form again has seen what changed."""
        fields = {it.name: _recorded(it.field, self._stored(it)) for it in self._stored_fields()}
        return urlsafe_base64_encode(msgspec.json.encode(_Shown(fields, self._facts)))

    def meanwhile(self) -> SafeString:
        return self.render("parts/meanwhile.html", {"form": self})

    def touched(self) -> dict[str, Any]:
        """What was sent for the fields that no longer have their initial value."""
        return {
            it.name: it.data
            for it in self._stored_fields()
            if not it.field.widget.value_omitted_from_data(self.data, self.files, it.html_name)
            and _as_sent(it.field, it.data) != _as_sent(it.field, self._stored(it))
        }

    def full_clean(self) -> None:
        if text := self.data.get(self.shown_name):
            try:
                shown = msgspec.json.decode(urlsafe_base64_decode(text), type=_Shown)
            except ValueError:
                raise InvalidInput(gettext("The form is too old. Reload the page.")) from None
            with timezone.override(self.typed_zone):
                self._merge(shown.fields)
            self._compare(shown.facts)
        super().full_clean()
        if self.clashes or self.changed_facts:
            self.add_error(None, gettext("Nothing was saved. Check what changed, and send again."))

    def _stored_fields(self) -> list[forms.BoundField]:
        """Not a file, nor a field that starts from the reader's circumstances, as the zone does."""
        return [
            it
            for it in self
            if not (isinstance(it.field, forms.FileField) or callable(it.field.initial))
        ]

    def _stored(self, bound: forms.BoundField) -> Any:
        return self.initial.get(bound.name, bound.field.initial)

    @cached_property
    def _facts(self) -> dict[str, _Value]:
        """Read once, since an action that is refused may have reloaded what they come from."""
        return {
            label: fact if isinstance(fact, datetime) else [fact]
            for label, fact in self.facts().items()
        }

    def _merge(self, shown: Mapping[str, _Value]) -> None:
        self.data = data = self.data.copy()  # type: ignore[attr-defined]
        for bound in self._stored_fields():
            field, answer = bound.field, f"{self.shown_name}-{bound.name}"
            before = shown.get(bound.name, [])
            before = _as_sent(field, before) if isinstance(before, datetime) else before
            value = self._stored(bound)
            stored, typed = _as_sent(field, value), _as_sent(field, bound.data)
            if typed in (before, stored) or data.get(answer) == "stored":
                # A text keeps its own line ends, which a browser does not.
                sent = [value] if isinstance(value, str) else stored
                is_multiple = isinstance(field, forms.MultipleChoiceField)
                data.setlist(bound.html_name, sent if sent or is_multiple else [""])
            elif stored != before:
                words = _field_words(field, stored), _field_words(field, typed)
                self.clashes.append(Clash(str(bound.label), *words, answer))

    def _compare(self, shown: Mapping[str, _Value]) -> None:
        facts = self._facts
        for label in facts | dict(shown):
            before, now = shown.get(label, [""]), facts.get(label, [""])
            if before != now:
                self.changed_facts.append(ChangedFact(label, _words(before), _words(now)))
