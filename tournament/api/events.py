from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from django.urls import path
from django.utils import timezone
from msgspec import UNSET, UnsetType

from forecasting.errors import InvalidInput
from forecasting.questions import Binary, Question
from forecasting.units import WORST
from tournament.api.endpoint import FULL, Endpoint, Input, Page, Paging, Words, changed, operation
from tournament.api.people import Reason
from tournament.events import planning
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.experts.models import Viewer
from tournament.forecasts.models import Forecast
from tournament.prices.crowds import shown_crowds
from tournament.resolution import verdicts
from tournament.resolution.closing import close_now
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_events

Time: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]


class EventShown(msgspec.Struct):
    number: int
    title: str
    description: str
    criteria: str
    question: Question
    unit: str
    tags: list[str]
    group: str
    status: str
    opens_at: datetime | None
    closes_at: datetime
    due_at: datetime
    is_imported: bool
    outcome: str | None
    known_at: datetime | None
    forecasters: int | None
    crowd: list[float] | None
    """Null until the close, unless the tournament has a live market view."""
    my_forecast: list[float] | None
    is_asked: bool
    """Whether the caller may forecast it now."""


def shown(viewer: Viewer, tournament: Tournament, events: Collection[Event]) -> list[EventShown]:
    crowds, own = shown_crowds(tournament, events), Forecast.objects.by(viewer).latest_of(events)
    entry, now = tournament.entries.of(viewer), timezone.now()
    return [
        EventShown(
            event.number,
            event.title,
            event.description,
            event.criteria,
            event.question,
            event.unit,
            event.tags,
            event.group,
            status := event.status_at(now),
            event.opens_at,
            event.closes_at,
            event.due_at,
            event.is_imported,
            event.outcome or None,
            event.known_at,
            event.forecaster_count if event.is_counted else None,
            crowds[event.pk].tolist() if event.pk in crowds else None,
            own[event.pk].probabilities.tolist() if event.pk in own else None,
            bool(entry and status is Status.OPEN and event.asks(entry)),
        )
        for event in events
    ]


class EventFilter(Paging):
    search: Words = ""
    status: Status | UnsetType = UNSET
    type: Literal["binary", "multiple_choice", "numeric", "date"] | UnsetType = UNSET
    tag: Words = ""


class EventChange(Input, kw_only=True):
    title: str | UnsetType = UNSET
    question: Question | UnsetType = UNSET
    opens_at: Time | UnsetType | None = UNSET
    closes_at: Time | UnsetType = UNSET
    due_at: Time | UnsetType = UNSET
    description: str | UnsetType = UNSET
    criteria: str | UnsetType = UNSET
    unit: str | UnsetType = UNSET
    group: str | UnsetType = UNSET
    tags: list[str] | UnsetType = UNSET
    publish: bool | UnsetType = UNSET
    reason: str = ""
    """Needed for a change to an event that has opened."""

    def plan_fields(self) -> dict[str, Any]:
        fields = {
            name: value
            for name, value in changed(self).items()
            if name not in ("publish", "reason")
        }
        return fields | {
            name: in_utc(value) for name, value in fields.items() if isinstance(value, datetime)
        }


class NewEvent(EventChange, kw_only=True):
    """By default it is binary, is published, opens now, and is due at its close."""

    title: str
    closes_at: Time


class VerdictSent(Input):
    action: Literal["resolve", "annul", "take_back"] = "resolve"
    outcome: str = ""
    known_at: Time | None = None
    reason: str = ""
    preview: bool = False
    """True shows what would happen, and stores nothing."""


class RulingShown(msgspec.Struct):
    status: str
    outcome: str | None
    losses: dict[int, float]
    """By entry number."""
    uninformed_loss: float | None


def in_utc(moment: datetime) -> datetime:
    if not 1000 < moment.year < 9000:
        raise InvalidInput(f"The year {moment.year} is out of range.")
    return moment.astimezone(UTC)


class Events(Endpoint):
    @operation()
    def get(self, query: EventFilter) -> Page[EventShown]:
        events = visible_events(self.request.user, self.tournament).matching(
            search=query.search,
            status=query.status or "",
            kind=query.type or "",
            tag=query.tag,
        )
        page = list(events.order_by("number")[query.window])
        return Page(events.count(), shown(self.request.user, self.tournament, page))

    @operation(FULL, 201)
    def post(self, body: NewEvent) -> EventShown:
        defaults: dict[str, Any] = {"question": Binary(), "due_at": in_utc(body.closes_at)}
        plan = planning.Plan(**defaults | body.plan_fields())
        event = planning.create_event(self.organised, plan, publish=body.publish is not False)
        return shown(self.caller, self.tournament, [event])[0]


class OneEvent(Endpoint):
    @operation()
    def get(self) -> EventShown:
        return shown(self.request.user, self.tournament, [self.event])[0]

    @operation(FULL)
    def patch(self, body: EventChange) -> EventShown:
        """Once an event has opened, only its text, tags and close can change."""
        event = self.organised_event
        plan = replace(planning.plan_of(event), **body.plan_fields())
        publish = event.is_published if body.publish is UNSET else body.publish
        planning.revise_event(event, plan, publish=publish, reason=body.reason)
        return shown(self.caller, self.tournament, [event])[0]

    @operation(FULL, 204)
    def delete(self) -> None:
        """Delete a draft."""
        planning.delete_draft(self.organised_event)


class Closing(Endpoint):
    @operation(FULL)
    def post(self, body: Reason) -> EventShown:
        """Close the event now. This cannot be undone."""
        close_now(self.organised_event, body.reason)
        return shown(self.caller, self.tournament, [self.organised_event])[0]


class Resolution(Endpoint):
    @operation(FULL)
    def post(self, body: VerdictSent) -> RulingShown:
        """Resolve, correct, annul or take back. Repeating a request changes nothing."""
        event = self.organised_event
        verdict = verdicts.Verdict(
            body.action, body.outcome, body.known_at and in_utc(body.known_at), body.reason
        )
        ruling = (verdicts.preview if body.preview else verdicts.settle)(event, verdict)
        if ruling.scores is None:
            return RulingShown(ruling.status, ruling.outcome, {}, None)
        losses = dict(
            zip(
                ruling.scores.forecasters.tolist(),
                (ruling.scores.losses / WORST).tolist(),
                strict=True,
            )
        )
        return RulingShown(ruling.status, ruling.outcome, losses, ruling.scores.uninformed / WORST)


tournament_routes = [
    path("events/", Events.as_view()),
    path("events/<int:number>/", OneEvent.as_view()),
    path("events/<int:number>/close/", Closing.as_view()),
    path("events/<int:number>/resolution/", Resolution.as_view()),
]
