"""The one way in which forecasts and their reasons are checked and stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db import connection, transaction
from django.db.models import DateTimeField, OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext

from forecasting import limits
from forecasting.curves import LEVELS
from forecasting.errors import InvalidInput, TruecastError
from forecasting.questions import Continuous, MultipleChoice, Question
from forecasting.units import Ints, microseconds
from tournament.arrays import pack
from tournament.comments.models import Comment, Kind
from tournament.entries.models import Entry
from tournament.events.holding import check_open, hold_events
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.machinery.storage import insert_rows
from tournament.machinery.texts import check_text
from tournament.tournaments.models import Tournament

# Django cannot name a partial index as the conflict.
_UPSERT_REASON = """
    INSERT INTO comments_comment
        (event_id, author_id, kind, text, written_at, is_rationale, is_hidden)
    VALUES (%s, %s, %s, %s, %s, TRUE, FALSE)
    ON CONFLICT (event_id, author_id) WHERE is_rationale
    DO UPDATE SET text = excluded.text, written_at = excluded.written_at
"""


@dataclass(frozen=True)
class NewForecast:
    """As someone sent it, not yet checked. With no values, the current forecast stays."""

    event: int
    """The event's number."""
    probabilities: Sequence[float] | dict[str, float] | None = None
    """In the order of the options, or by option."""
    quantiles: Sequence[str] = ()
    levels: Sequence[float] = LEVELS
    """The chance that the outcome is at most each of the quantiles."""
    row: Sequence[int] = ()
    """Or the forecast as it is stored."""
    reason: str | None = None
    """It replaces the one before. An empty one removes that, and None leaves it."""

    @property
    def has_values(self) -> bool:
        return self.probabilities is not None or bool(self.quantiles or self.row)


class Checked(NamedTuple):
    """The columns of a `Forecast`."""

    values: Ints
    typed: str


class Save(NamedTuple):
    at: datetime
    refusals: dict[int, TruecastError]
    """By the event's number."""


class SaveRefused(InvalidInput):
    def __init__(self, refusals: dict[int, TruecastError]) -> None:
        self.refusals = dict(sorted(refusals.items()))
        super().__init__(" ".join(f"Event {it}: {why}" for it, why in self.refusals.items()))


@transaction.atomic
def submit(
    tournament: Tournament,
    entry: Entry,
    forecasts: Sequence[NewForecast],
    *,
    arrived: datetime | None = None,
    all_or_nothing: bool = True,
    reasons_follow: bool = False,
) -> Save:
    """Stores each forecast with its reason, or neither.

    `arrived` is when the request reached the server. Without it, the time is now.
    `reasons_follow` is for a client that can only send a reason afterwards, as a comment.
    """
    if len(forecasts) > limits.FORECASTS_PER_REQUEST:
        raise InvalidInput(f"Send at most {limits.FORECASTS_PER_REQUEST:,} forecasts at a time.")
    own = Forecast.objects.filter(entry=entry, event=OuterRef("pk")).newest_first()
    held = hold_events(tournament, {new.event for new in forecasts})
    timed = held.annotate(last_time=Subquery(own.values("at")[:1]))
    events = {event.number: event for event in timed}
    last_times = {it.number: it.last_time for it in events.values() if it.last_time is not None}
    now = timezone.now()
    at, refusals = arrived or now, dict[int, TruecastError]()

    needs_reasons = tournament.requires_reasons and not reasons_follow
    standing = Comment.objects.rationales(entry, events.values()) if needs_reasons else {}
    for new in forecasts:
        try:
            if new.event not in events:
                raise InvalidInput(gettext("There is no such event."))
            check_open(events[new.event], entry, at)
            check_text(new.reason or "", "reason")
            if new.reason and not (new.has_values or new.event in last_times):
                raise InvalidInput(gettext("A reason needs a forecast beside it."))
            if needs_reasons:
                _require_reason(new, standing.get(events[new.event].pk, ""))
        except TruecastError as refusal:
            refusals[new.event] = refusal

    given = [new for new in forecasts if new.has_values and new.event not in refusals]
    checked = check_forecasts([(events[new.event].question, new) for new in given])
    arrival, present, rows = microseconds(at), microseconds(now), []
    for new, result in zip(given, checked, strict=True):
        if isinstance(result, InvalidInput):
            refusals[new.event] = result
            continue
        # A forecast replaces the last even if the clock has stepped back in between.
        # But one that sat in a queue while a later one was saved stays the older.
        last = last_times.get(new.event, 0)
        time = last if last > present else arrival
        rows.append((events[new.event].pk, entry.pk, time, pack(result.values), result.typed))
    if refusals and all_or_nothing:
        raise SaveRefused(refusals)

    insert_rows(Forecast, ("event_id", "entry_id", "at", "values", "typed"), rows)
    accepted = (new for new in forecasts if new.event not in refusals)
    _store_reasons(
        entry, {events[new.event]: new.reason for new in accepted if new.reason is not None}, at
    )
    return Save(at, refusals)


def _require_reason(new: NewForecast, standing: str) -> None:
    """An update may keep the reason that stands, but not remove it."""
    reason = standing if new.reason is None else new.reason
    if (new.has_values or standing) and not reason.strip():
        raise InvalidInput(gettext("This tournament requires a reason with each forecast."))


def _store_reasons(entry: Entry, reasons: Mapping[Event, str], at: datetime) -> None:
    author, written_at = entry.expert_id, DateTimeField().get_db_prep_save(at, connection)
    if removed := [event for event, text in reasons.items() if not text.strip()]:
        Comment.objects.filter(event__in=removed, author=author, is_rationale=True).delete()
    rows = [
        (event.pk, author, Kind.REASON.value, text, written_at)
        for event, text in reasons.items()
        if text.strip()
    ]
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(_UPSERT_REASON, rows)


def check_forecasts(
    forecasts: Sequence[tuple[Question, NewForecast]],
) -> list[Checked | InvalidInput]:
    """A page is mostly one question, yes or no, and NumPy checks fifty as fast as one."""
    places = defaultdict(list)
    for place, (question, new) in enumerate(forecasts):
        answered = _as_answered(question, new)
        places[question, answered, bool(new.quantiles), bool(new.row)].append(place)
    found: dict[int, Checked | InvalidInput] = {}
    for (question, answered, *_), alike in places.items():
        results = _check_alike(answered, [forecasts[place][1] for place in alike])
        if answered != question:
            results = [_split(question, answered, result) for result in results]
        found.update(zip(alike, results, strict=True))
    return [found[place] for place in range(len(forecasts))]


def _as_answered(question: Question, new: NewForecast) -> Question:
    """A program or an open page may not know yet that options were added."""
    if not (isinstance(question, MultipleChoice) and question.added and new.probabilities):
        return question
    return next((it for it in question.stages if it.width == len(new.probabilities)), question)


def _split(
    question: Question, answered: Question, result: Checked | InvalidInput
) -> Checked | InvalidInput:
    assert isinstance(question, MultipleChoice)
    assert isinstance(answered, MultipleChoice)
    if isinstance(result, InvalidInput):
        return result
    return Checked(question.split(result.values[None], answered)[0], "")


def _check_alike(question: Question, alike: list[NewForecast]) -> Sequence[Checked | InvalidInput]:
    try:
        if alike[0].quantiles:
            return [_from_quantiles(question, new) for new in alike]
        if alike[0].row:
            rows = question.stack([new.row for new in alike])
            question.check(rows)
            return [Checked(np.array(row), "") for row in question.listed(rows)]
        given = [_in_order(question, new.probabilities) for new in alike]
        pairs = zip(question.forecasts(given), given, strict=True)
        return [Checked(row, _unscaled(question, each)) for row, each in pairs]
    except InvalidInput as refusal:
        return [refusal] if len(alike) == 1 else [_check_alike(question, [it])[0] for it in alike]


def _from_quantiles(question: Question, new: NewForecast) -> Checked:
    if not isinstance(question, Continuous):
        raise InvalidInput("Only an event about a number or a date takes quantiles.")
    values = question.from_quantiles(new.quantiles, new.levels)
    is_usual = tuple(new.levels) == LEVELS
    return Checked(values, "|".join(map(question.spelled, new.quantiles)) if is_usual else "")


def _in_order(
    question: Question, given: Sequence[float] | dict[str, float] | None
) -> Sequence[float]:
    if not isinstance(given, dict):
        return given or ()
    options = getattr(question, "options", ())
    if not options or given.keys() != set(options):
        raise InvalidInput(f"Give one probability for each option: {', '.join(options) or 'none'}.")
    return [given[option] for option in options]


def _unscaled(question: Question, probabilities: Sequence[float]) -> str:
    if isinstance(question, MultipleChoice) and abs(sum(probabilities) - 1) > 1e-9:
        return "|".join(map(percentage, probabilities))
    return ""


def percentage(probability: float) -> str:
    """With every digit that is stored."""
    return f"{round(probability * 100, 4):g}"
