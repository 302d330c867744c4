"""Changes in words, for an event's page and the Activity page alike."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.forms.utils import pretty_name
from django.utils.translation import gettext, gettext_lazy, pgettext

from forecasting.receipts import records
from forecasting.terms import TERMS
from forecasting.units import CERTAIN
from tournament.activity.differences import Difference, differences_between
from tournament.events.history import PastChange
from tournament.events.models import Event
from tournament.events.plans import DETAILS
from tournament.pages.forecast_text import outcome_words
from tournament.pages.formatting import money, when
from tournament.pages.terms.profile import ProfileForm

_PUBLIC_LABELS = {
    "title": gettext_lazy("Question"),
    "criteria": gettext_lazy("Resolution criteria"),
    "description": gettext_lazy("Background"),
    "closes_at": gettext_lazy("Closes"),
    "due_at": gettext_lazy("Outcome due"),
    "unit": gettext_lazy("Unit"),
    "group": gettext_lazy("Group"),
    "result": gettext_lazy("Result"),
    "known_at": gettext_lazy("Outcome known"),
}


class Line(NamedTuple):
    label: str
    before: str
    after: str


class Told(NamedTuple):
    """One change to an event, or to the settings."""

    event: int | None
    lines: list[Line]
    headline: str = ""
    reason: str = ""
    seq: int = 0
    at: datetime | None = None


def told(change: PastChange, event: Event) -> Told:
    record = change.record
    return Told(
        event=event.number,
        lines=[_event_line(it, event) for it in change.differences],
        headline=_headline(change, event),
        reason=records.in_readers_language(records.reason_in_words(record.body)),
        seq=record.seq,
        at=record.at,
    )


def _headline(change: PastChange, event: Event) -> str:
    fields = {it.field for it in change.differences}
    match change.record.body:
        case records.Edited(closes_at=closes_at) if closes_at == change.record.at:
            return gettext("Closed early")
        case records.Edited() if fields == {"due_at"}:
            return gettext("Due date moved")
        case records.Edited() if fields - {"due_at"} == {"closes_at"}:
            return gettext("Close moved")
        case records.OptionsAdded(catch_all=catch_all, options=options):
            named = {"option": catch_all, "options": " · ".join(options)}
            return gettext("Added out of “%(option)s”: %(options)s") % named
        case records.AskedAgain(original=number):
            return gettext(
                "Asked again in place of event %(number)s, with everyone's last forecast"
            ) % {"number": number}
        case records.Settled(status="taken_back"):
            return gettext("Result taken back")
        case records.Settled(status="resolved" | "void") if fields:
            return gettext("Result corrected")
        case records.Settled(status=status, outcome=outcome):
            return _result_words(status, outcome, event)
    return gettext("Edited")


def _result_words(status: str, outcome: str | None, event: Event) -> str:
    if outcome is None:
        return gettext("Annulled") if status == "annulled" else gettext("No result")
    named = {"outcome": outcome_words(outcome, event)}
    if status == "void":
        return gettext("Void: %(outcome)s") % named
    return gettext("Resolved: %(outcome)s") % named


def _event_line(difference: Difference, event: Event | None = None) -> Line:
    field = difference.field

    def words(value: Any) -> str:
        if field == "result" and event:
            return _result_words(value[0], value[1], event)
        is_time = value and field.endswith("_at")
        return when(datetime.fromisoformat(value)) if is_time else _plain(value)

    label = _PUBLIC_LABELS.get(field) or DETAILS[field].label
    return Line(str(label), words(difference.before), words(difference.after))


def lines_of(difference: Difference) -> Iterator[Line]:
    """For one that the activity log holds, which only organisers read."""
    if difference.event:
        yield _event_line(difference)
    elif difference.field == "terms":
        for term in differences_between(difference.before, difference.after):
            sides = (_term_words(it, term.field) for it in (difference.before, difference.after))
            yield Line(TERMS[term.field][1].label, *sides)
    else:
        field = ProfileForm.base_fields[difference.field]
        choices = dict(getattr(field, "choices", ()))
        sides = (
            choices[it] if choices else _plain(it) for it in (difference.before, difference.after)
        )
        yield Line(str(field.label or pretty_name(difference.field)), *sides)


def _term_words(terms: dict[str, Any], name: str) -> str:
    term, value = TERMS[name][1], terms[name]
    if term.choices:
        return term.choices[value or terms["rule"]]  # no final rule means the rounds' rule
    if term.held == "hundredths":
        return money(value, terms["unit"])
    if term.held == "list of hundredths":
        return _plain([money(amount, terms["unit"]) for amount in value])
    return _plain(value / CERTAIN if value and term.held == "millionths" else value)


def _plain(value: Any) -> str:
    match value:
        case None | "" | []:
            return pgettext("a field with no value", "(empty)")
        case bool():
            return "Yes" if value else "No"
        case list():
            return " · ".join(map(_plain, value))
        case dict():
            stated = {name: it for name, it in value.items() if it}
            return ", ".join(f"{name}: {_plain(it)}" for name, it in stated.items())
    return str(value)
