"""An event as Metaculus's bot client expects a post. A post and its question share one id."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from forecasting.questions import Binary, Continuous, Date, Discrete, MultipleChoice
from tournament.comments.models import Comment
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast

STATUSES = {
    "upcoming": ["scheduled"],
    "open": ["open"],
    "closed": ["closed"],
    "resolved": ["resolved", "void", "annulled"],
}
_STATUS_NAMES = {ours: theirs for theirs, several in STATUSES.items() for ours in several}


def _midnight(day: str) -> datetime:
    return datetime.fromisoformat(day).replace(tzinfo=UTC)


def _resolution(event: Event) -> str | None:
    if event.resolution != Status.RESOLVED:
        return "annulled" if event.resolution else None
    is_day = isinstance(event.question, Date) and event.outcome[0].isdigit()
    return _midnight(event.outcome).isoformat() if is_day else event.outcome


def _criteria(event: Event) -> str:
    if event.condition is None:
        return event.criteria
    unless = f"“{event.deciding_event.title}” resolves as “{event.condition_outcome}”"
    return f"{event.criteria}\n\nThis question is annulled unless {unless}.".strip()


def _scale(question: Continuous) -> dict[str, Any]:
    def number(text: str) -> float:
        return _midnight(text).timestamp() if isinstance(question, Date) else float(text)

    low, high, zero = number(question.low), number(question.high), question.zero_point
    start, end = map(float, question.ends) if isinstance(question, Discrete) else (low, high)
    return {
        "open_lower_bound": True,
        "open_upper_bound": True,
        "scaling": {
            "range_min": start,
            "range_max": end,
            "nominal_min": low,
            "nominal_max": high,
            "zero_point": None if zero is None else float(zero),
            "inbound_outcome_count": question.width - 1,
        },
    }


def _own_forecasts(event: Event, own: Forecast | None) -> dict[str, Any]:
    if own is None:
        return {"history": [], "latest": None}
    values = own.probabilities.tolist()
    if isinstance(event.question, Binary):
        values = [round(1 - values[0], 6), values[0]]
    latest = {
        "start_time": own.submitted_at.timestamp(),
        "end_time": None,
        "forecast_values": values,
    }
    return {"history": [latest], "latest": latest}


def _post(event: Event, own: Forecast | None, clarifications: Sequence[str]) -> dict[str, Any]:
    question, tournament = event.question, event.tournament
    shared = {
        "id": event.pk,
        "title": event.title,
        "status": _STATUS_NAMES[event.status],
        "open_time": event.opens_at,
        "scheduled_close_time": event.closes_at,
        "scheduled_resolve_time": event.due_at,
    }
    details: dict[str, Any] = {
        "type": question.kind,
        "description": event.description,
        "resolution_criteria": _criteria(event),
        "fine_print": "\n\n".join(clarifications),
        "unit": event.unit,
        "resolution": _resolution(event),
        "include_bots_in_aggregates": True,
        "question_weight": 1.0,
        "my_forecasts": _own_forecasts(event, own),
        "aggregations": {"recency_weighted": {"latest": None, "history": []}},
    }
    if isinstance(question, MultipleChoice):
        details |= {"options": question.options, "group_variable": ""}
    elif isinstance(question, Continuous):
        details |= _scale(question)
    project = {"id": tournament.pk, "slug": tournament.slug, "name": tournament.title}
    return shared | {
        "published_at": event.opens_at,
        "nr_forecasters": event.forecaster_count,
        "projects": {"default_project": project, "tournament": [project]},
        "question": shared | details,
    }


def posts_of(events: Sequence[Event], caller: Expert) -> list[dict[str, Any]]:
    own, pinned = Forecast.objects.by(caller).latest_of(events), Comment.objects.pinned_to(events)
    return [
        _post(event, own.get(event.pk), [each.text for each in pinned.get(event.pk, ())])
        for event in events
    ]
