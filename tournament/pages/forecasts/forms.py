"""Reading and saving what was typed into the Forecast page.

Event N has the fields eN-0, eN-1, ... and eN-why. The page also carries what it showed, in eN-was
and eN-why-was, so that an untouched field sends nothing and an old tab cannot undo a newer one.
The field `seen` is the id of the newest forecast that it showed.
"""

import re
import zlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext

from forecasting import limits
from forecasting.errors import InvalidInput, NotOpen
from forecasting.files.numbers import typed_percentage, without_unit
from forecasting.questions import Continuous
from tournament.comments import publishing
from tournament.comments.models import Comment
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.forecasts.reading import OwnForecast, histories_of
from tournament.forecasts.submitting import Checked, NewForecast, check_forecasts, submit
from tournament.pages.forecast_text import stated, values_in
from tournament.prices.reach import reach_of

_FIRST_FIELD = re.compile(r"e([0-9]{1,9})-(?:0|why|publish-was)")
_LAST_MOMENTS = timedelta(minutes=2)
"""Before a close. Everyone saves then, and nobody needs to hear of the next price."""


@dataclass
class CardEdit:
    """The changes to one event's card. None is untouched."""

    values: list[str] | None = None
    reason: str | None = None
    reason_was: str | None = None
    publish: bool | None = None
    problem: str = ""


def fingerprint(reason: str) -> str:
    return str(zlib.crc32(_tidy(reason).encode())) if reason else ""


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def values_typed(posted: Mapping[str, str], number: int) -> list[str]:
    names = takewhile(
        posted.__contains__, (f"e{number}-{place}" for place in range(limits.OPTIONS))
    )
    return [posted[name].strip() for name in names]


def cards_in(posted: Mapping[str, str]) -> set[int]:
    """The numbers of the events that the form holds."""
    numbers = {int(match[1]) for match in map(_FIRST_FIELD.fullmatch, posted) if match}
    if len(numbers) > limits.FORECASTS_PER_REQUEST:
        raise InvalidInput(f"Send at most {limits.FORECASTS_PER_REQUEST:,} forecasts at a time.")
    return numbers


def edits_in(posted: Mapping[str, str]) -> dict[int, CardEdit]:
    """By event number."""
    changes = {}
    for number in cards_in(posted):
        values, was = values_typed(posted, number), posted.get(f"e{number}-was")
        reason, reason_was = posted.get(f"e{number}-why"), posted.get(f"e{number}-why-was")
        typed = CardEdit(reason_was=reason_was)
        if values and joined(values) != was:
            typed.values = values
        if reason is not None and fingerprint(_tidy(reason)) != reason_was:
            typed.reason = _tidy(reason)
        # A new reason is published or not as its own page showed, whatever was chosen elsewhere.
        tick, tick_was = posted.get(f"e{number}-publish", ""), posted.get(f"e{number}-publish-was")
        if tick_was is not None and (tick != tick_was or typed.reason is not None):
            typed.publish = bool(tick)
        if (typed.values, typed.reason, typed.publish) != (None, None, None):
            changes[number] = typed
    return changes


def joined(values: Sequence[str]) -> str:
    return "|".join(values) if any(values) else ""


def forecast_in(event: Event, values: list[str]) -> NewForecast:
    number, question = event.number, event.question
    if not any(values):
        raise InvalidInput(gettext("A forecast can be changed, but not withdrawn."))
    if not isinstance(question, Continuous):
        return NewForecast(number, [typed_percentage(text or "0") / 100 for text in values])
    bare = [without_unit(text, event.unit) for text in values]
    return NewForecast(number, quantiles=values_in(bare, question))


class CardsForm:
    """Saves what it can of a page. The rest stays in `refused`, each card with its problem."""

    def __init__(self, entry: Entry, posted: Mapping[str, str]) -> None:
        self._entry, self._edits = entry, edits_in(posted)
        events = entry.tournament.events.filter(is_published=True, number__in=cards_in(posted))
        events = events.only("tournament", "number", "question_json", "closes_at")
        self._events = {event.number: event for event in events}
        self._newer = self._saved_since(posted.get("seen", "")[:18])
        explained = [it for it in events if it.number in self._edits and self._has_reason(it)]
        self._reasons = Comment.objects.rationales(entry, explained) if explained else {}
        self.late: dict[int, CardEdit] = {}

    def _has_reason(self, event: Event) -> bool:
        edit = self._edits[event.number]
        return edit.reason is not None or edit.publish is not None

    def _saved_since(self, newest_shown: str) -> dict[int, list[Forecast]]:
        """By the event's id and newest first: what was saved after the page was loaded."""
        found: dict[int, list[Forecast]] = {}
        if newest_shown.isdecimal():
            own = self._entry.forecasts.after(int(newest_shown))
            for each in own.newest_first()[: limits.FORECASTS_PER_REQUEST]:
                found.setdefault(each.event_id, []).append(each)
        return found

    def save(self, arrived: datetime) -> None:
        entry, forecasts = self._entry, []
        for number, edit in self._edits.items():
            # A card with nothing to store goes too: that its event has closed matters most.
            new = NewForecast(number)
            try:
                if number in self._events:
                    new = self._to_store(self._events[number], edit)
            except InvalidInput as refusal:
                edit.problem = str(refusal)
            forecasts.append(new)
        with transaction.atomic():  # a reason that is sealed again must not show for a moment
            save = submit(entry.tournament, entry, forecasts, arrived=arrived, all_or_nothing=False)
            self._publish_reasons(save.refusals)
        for number, why in save.refusals.items():
            self._edits[number].problem = str(why)
        late = [self._events[it] for it, why in save.refusals.items() if isinstance(why, NotOpen)]
        histories = histories_of(entry, late) if late else {}
        for event in late:
            self._explain_late(event, histories[event.pk][-1] if event.pk in histories else None)

    def _publish_reasons(self, refusals: Container[int]) -> None:
        choices = {
            number: edit.publish
            for number, edit in self._edits.items()
            if edit.publish is not None and number not in refusals and not edit.problem
        }
        if publishing.is_offered(self._entry.tournament.terms):
            publishing.publish_rationales(self._entry, choices)

    def _explain_late(self, event: Event, current: OwnForecast | None) -> None:
        edit = self._edits[event.number]
        if current and self._is_stored(event, current):
            edit.problem = ""
        elif event.closes_at <= timezone.now():
            self.late[event.number] = edit
            edit.problem += " " + (
                gettext("Your earlier forecast stands: %(forecast)s.")
                % {"forecast": _in_words(current, event)}
                if current
                else gettext("You gave no forecast in time.")
            )

    def _to_store(self, event: Event, edit: CardEdit) -> NewForecast:
        """A reload or a double click sends a form again. That must not undo a newer save."""
        if edit.publish and edit.reason is None and event.pk not in self._reasons:
            raise InvalidInput(gettext("Write a reason before you publish it."))
        if self._has_reason(event) and edit.reason_was is not None:
            stored = self._reasons.get(event.pk, "")
            if fingerprint(stored) not in (edit.reason_was, fingerprint(edit.reason or "")):
                message = gettext(
                    "You have saved another reason since: “%(reason)s” Save again to replace that."
                )
                raise InvalidInput(message % {"reason": Truncator(stored).chars(200)})
        if edit.values is not None:
            new, newer = forecast_in(event, edit.values), self._newer.get(event.pk, [])
            is_same = [_is_same(event, new, each) for each in newer]
            if not any(is_same):
                return new if edit.reason is None else replace(new, reason=edit.reason)
            if not is_same[0]:
                message = gettext("You have saved %(forecast)s since. Save again to replace that.")
                raise InvalidInput(message % {"forecast": stated(newer[0], event)})
        return NewForecast(event.number, reason=edit.reason)

    def _is_stored(self, event: Event, current: OwnForecast) -> bool:
        """A form that beat the close may come again after it, if its answer was lost."""
        edit = self._edits[event.number]
        if edit.reason not in (None, self._reasons.get(event.pk, "")):
            return False
        try:
            return edit.values is None or _is_same(event, forecast_in(event, edit.values), current)
        except InvalidInput:
            return False

    @property
    def refused(self) -> dict[int, CardEdit]:
        return {number: edit for number, edit in self._edits.items() if edit.problem}

    @property
    def message(self) -> str:
        saved = [edit for edit in self._edits.values() if not edit.problem]
        said = [] if self._edits else [gettext("Nothing had changed.")]
        if count := sum(edit.values is not None for edit in saved):
            words = ngettext("Saved %(count)d forecast.", "Saved %(count)d forecasts.", count)
            said.append(words % {"count": count})
        if count := sum((edit.reason, edit.publish) != (None, None) for edit in saved):
            words = ngettext("Saved %(count)d reason.", "Saved %(count)d reasons.", count)
            said.append(words % {"count": count})
        untouched = (it for it in self._events.values() if it.number not in self._edits)
        if any(event.pk in self._newer for event in untouched):
            said.append(
                gettext(
                    "That page was out of date. Your newer forecasts stand, and are shown here."
                )
            )
        if self._missed_options:
            said.append(
                gettext(
                    "Options were added since that page was loaded, and share the chance that you "
                    "gave to the option they came from."
                )
            )
        return " ".join(said)

    @property
    def _missed_options(self) -> bool:
        return any(_lacks_options(self._events.get(it), edit) for it, edit in self._edits.items())

    def reach(self) -> dict[int, str]:
        """By the event's number: when each forecast that was saved gets into the price."""
        saved = [
            self._events[it] for it, edit in self._edits.items() if edit.values and not edit.problem
        ]
        soon = timezone.now() + _LAST_MOMENTS
        events = {event.pk: event for event in saved if event.closes_at > soon}
        reaches = reach_of(self._entry, events.values())
        return {events[pk].number: reach.words for pk, reach in reaches.items()}

    def reply(self) -> dict[str, Any]:
        """For the script, which sends `seen` and the reasons' fingerprints with its next save."""
        reasons = {
            number: self._reasons.get(self._events[number].pk, "") if edit.problem else edit.reason
            for number, edit in self._edits.items()
            if edit.reason is not None and number in self._events
        }
        return {
            "message": self.message,
            "problems": {number: edit.problem for number, edit in self.refused.items()},
            "late": list(self.late),
            "reach": self.reach(),
            "was_stale": bool(self._newer) or self._missed_options,
            "seen": self._entry.forecasts.aggregate(newest=Max("pk", default=0))["newest"],
            "reasons": {number: fingerprint(text) for number, text in reasons.items()},
        }


def _lacks_options(event: Event | None, edit: CardEdit) -> bool:
    if edit.problem or not (event and edit.values):
        return False
    return len(edit.values) < len(getattr(event.question, "options", ()))


def _in_words(forecast: OwnForecast, event: Event) -> str:
    return stated(Forecast(values=forecast.values, typed=forecast.typed), event)


def _is_same(event: Event, new: NewForecast, stored: Forecast | OwnForecast) -> bool:
    [checked] = check_forecasts([(event.question, new)])
    return (
        isinstance(checked, Checked)
        and np.array_equal(checked.values, stored.values)
        and checked.typed == stored.typed
    )
