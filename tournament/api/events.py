from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from django.urls import path
from django.utils import timezone
from msgspec import UNSET, UnsetType

from forecasting.errors import InvalidInput
from forecasting.questions import KINDS, Binary
from tournament.amendments.asking_again import ask_again
from tournament.amendments.options import add_options
from tournament.api.declared import optional_fields, shown_fields
from tournament.api.endpoint import (
    FULL,
    Endpoint,
    Input,
    Number,
    Page,
    Paging,
    Words,
    changed,
    operation,
)
from tournament.events import ordering, planning, repeating
from tournament.events.edits import Change
from tournament.events.models import Event
from tournament.events.plans import DETAILS, Plan, Time
from tournament.events.status import Status
from tournament.experts.models import Reader
from tournament.forecasts.models import Forecast
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_events, visible_quotes

if TYPE_CHECKING:

    class PlanFields(Input): ...

    class PlanChange(Input): ...

    Kind = str
else:
    PlanFields, PlanChange = shown_fields(Plan), optional_fields(Plan)
    Kind = Literal[tuple(KINDS)]


class EventShown(PlanFields, kw_only=True):
    number: int
    key: str
    status: str
    is_imported: bool
    outcome: str | None
    known_at: datetime | None
    scoring_ends: datetime | None
    """Its first close, if it stays open past that for its price alone."""
    asked_again_as: int | None
    forecasters: int | None
    crowd: list[float] | None
    """The median. Null until the close, unless the forecasts are open."""
    price: list[float] | None
    price_change: float | None
    """Over the last day, while the price is live."""
    my_forecast: list[float] | None
    is_asked: bool
    """Whether the caller may forecast it now."""


def shown(reader: Reader, tournament: Tournament, events: Collection[Event]) -> list[EventShown]:
    quotes = visible_quotes(tournament, events, reader)
    own = Forecast.objects.by(reader).latest_of(events)
    entry, now = tournament.entries.of(reader), max(timezone.now(), tournament.ledger_at)
    return [
        EventShown(
            **{name: getattr(event, name) for name in DETAILS} | {"reveals_at": _reveal_of(event)},
            number=event.number,
            key=event.key,
            status=(status := event.status_at(now)),
            is_imported=event.is_imported,
            outcome=event.outcome or None,
            known_at=event.known_at,
            scoring_ends=event.scoring_ends,
            asked_again_as=event.asked_again_as,
            crowd=quote.listed_median if (quote := quotes.get(event.pk)) else None,
            price=quote.listed_price if quote else None,
            price_change=quote.change if quote else None,
            forecasters=event.forecaster_count
            if event.is_unsealed
            else quote and quote.forecasters,
            my_forecast=own[event.pk].probabilities.tolist() if event.pk in own else None,
            is_asked=bool(entry and status is Status.OPEN and event.asks(entry)),
        )
        for event in events
    ]


def _reveal_of(event: Event) -> datetime | None:
    """A draft with no opening has no default yet."""
    if event.opens_at is None and event.tournament.has_blind_part:
        return event.reveals_at
    return event.reveal


class EventFilter(Paging):
    search: Words = ""
    status: Status | UnsetType = UNSET
    type: Kind | UnsetType = UNSET
    tag: Words = ""
    key: Words = ""


class EventChange(PlanChange, kw_only=True):
    publish: bool | None = None
    reason: str = ""
    """Needed for a change to an event that has opened."""

    def plan_fields(self) -> dict[str, Any]:
        return {name: value for name, value in changed(self).items() if name in DETAILS}

    def change(self) -> Change:
        return Change(fields=self.plan_fields(), publish=self.publish, reason=self.reason)


class NamedChange(EventChange, kw_only=True):
    event: Number | Words
    """Its number, or its key."""


class DatedEvent(EventChange, kw_only=True):
    closes_at: Time
    key: str = ""

    def wanted(self, **defaults: Any) -> planning.NewEvent:
        fields: dict[str, Any] = (
            {"question": Binary()} | defaults | {"due_at": self.closes_at} | self.plan_fields()
        )
        return planning.NewEvent(
            plan=Plan(**fields), publish=self.publish is not False, key=self.key
        )


class NewEvent(DatedEvent, kw_only=True):
    """By default it is binary, is published, opens now, and is due at its close.

    If it has a `key` that an event of the tournament has, that event is given back unchanged.
    """

    title: str


class Order(Input):
    events: list[Number | Words]
    after: Number | Words | None = None
    """Null puts them first."""


class RepeatSent(Input):
    every: Literal["week", "month"]
    until: date
    zone: Words = "UTC"
    title: str = ""
    """`{date}` in it stands for the day of each copy's close."""
    publish: bool = True


class OptionsSent(Input, kw_only=True):
    add: list[str]
    catch_all: str = msgspec.field(name="from")
    """The option that has covered them so far, such as "Other"."""
    reason: str


class AgainSent(Input):
    closes_at: Time
    reason: str
    due_at: Time | None = None
    """By default as long after the close as the original's was."""


def named_events(tournament: Tournament, names: Sequence[int | str]) -> list[Event]:
    """By number or by key, in the order given."""
    planning.check_batch(len(names))
    numbers, keys = ([it for it in names if isinstance(it, kind) and it] for kind in (int, str))
    found = tournament.events.filter(number__in=numbers) | tournament.events.filter(key__in=keys)
    by_name = {name: event for event in found for name in (event.number, event.key) if name}
    events: dict[Event, None] = {}
    for name in names:
        if name not in by_name:
            raise InvalidInput(f"There is no event “{name}”.", "event")
        if by_name[name] in events:
            raise InvalidInput(f"Event “{name}” is named twice.", "event")
        events[by_name[name]] = None
    return list(events)


class EventsEndpoint(Endpoint):
    def show(self, events: Collection[Event]) -> list[EventShown]:
        return shown(self.request.user, self.tournament, events)


class Events(EventsEndpoint):
    @operation()
    def get(self, query: EventFilter) -> Page[EventShown]:
        """In the organiser's order."""
        events = visible_events(self.request.user, self.tournament).matching(
            search=query.search,
            status=query.status or "",
            kind=query.type or "",
            tag=query.tag,
        )
        events = events.filter(key=query.key) if query.key else events
        return Page(events.count(), self.show(list(events.in_order()[query.window])))

    @operation(FULL, 201)
    def post(self, body: NewEvent | list[NewEvent]) -> EventShown | list[EventShown]:
        """Create an event, or a list of them: all, or none."""
        sent = body if isinstance(body, list) else [body]
        events = self.show(planning.create_events(self.organised, [it.wanted() for it in sent]))
        return events if isinstance(body, list) else events[0]

    @operation(FULL)
    def patch(self, body: list[NamedChange]) -> list[EventShown]:
        """Change many events: all, or none."""
        events = named_events(self.organised, [each.event for each in body])
        changes = {event: each.change() for event, each in zip(events, body, strict=True)}
        planning.change_events(self.tournament, changes)
        return self.show(events)


class OneEvent(EventsEndpoint):
    @operation()
    def get(self) -> EventShown:
        return self.show([self.event])[0]

    @operation(FULL)
    def patch(self, body: EventChange) -> EventShown:
        """Once an event has opened, its type, range, opening and condition are fixed.

        With money at stake its unit and group are too, and its due date moves only with its close.
        A close that passes the due date takes it along.
        """
        planning.change_event(self.organised_event, body.change())
        return self.show([self.organised_event])[0]

    @operation(FULL, 204)
    def delete(self) -> None:
        """Delete a draft."""
        planning.delete_drafts(self.organised, [self.organised_event])


class Ordering(Endpoint):
    @operation(FULL, 204)
    def post(self, body: Order) -> None:
        """Put events, in the order given, after another or first of all."""
        after = None if body.after is None else named_events(self.organised, [body.after])[0]
        ordering.move_events(self.organised, named_events(self.organised, body.events), after)


class Duplicating(EventsEndpoint):
    @operation(FULL, 201)
    def post(self, body: DatedEvent) -> EventShown:
        """Create an event like this one, with a close of its own and any other changes."""
        original, now = repeating.copied_plan(self.organised_event), timezone.now()
        wanted = body.wanted(**vars(original))
        if "reveals_at" not in body.plan_fields():
            plan = wanted.plan.with_reveal_following(original, now)
            wanted = replace(wanted, plan=repeating.fitted(plan, now))
        return self.show(planning.create_events(self.tournament, [wanted]))[0]


class Repeating(EventsEndpoint):
    @operation(FULL, 201)
    def post(self, body: RepeatSent) -> list[EventShown]:
        """Copy the event for each week or month up to a day. Sent again, it adds nothing."""
        return self.show(repeating.repeat_event(self.organised_event, **changed(body)))


class Options(EventsEndpoint):
    @operation(FULL)
    def post(self, body: OptionsSent) -> EventShown:
        """Add options to an open event, out of a catch-all. Sent again, it adds nothing."""
        add_options(self.organised_event, body.add, body.catch_all, body.reason)
        return self.show([self.organised_event])[0]


class AskingAgain(EventsEndpoint):
    @operation(FULL, 201)
    def post(self, body: AgainSent) -> EventShown:
        """Annul a closed event and open a copy, to which each expert's last forecast is carried.

        The copy takes over the event's key.
        """
        copy = ask_again(self.organised_event, body.closes_at, body.reason, body.due_at)
        return self.show([copy])[0]


tournament_routes = [
    path("events/", Events.as_view()),
    path("events/<int:number>/", OneEvent.as_view()),
    path("events/order/", Ordering.as_view()),
    path("events/<int:number>/duplicate/", Duplicating.as_view()),
    path("events/<int:number>/repeat/", Repeating.as_view()),
    path("events/<int:number>/options/", Options.as_view()),
    path("events/<int:number>/ask-again/", AskingAgain.as_view()),
]
