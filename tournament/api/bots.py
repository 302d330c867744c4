"""The part of Metaculus's API that its `forecasting-tools` client uses.

Unknown input is ignored.
"""

from collections import defaultdict
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import path, re_path
from rest_framework.response import Response

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from forecasting.questions import KINDS
from tournament.api.endpoint import FORECAST, Endpoint, Number, operation
from tournament.api.errors import is_about_timing
from tournament.api.posts import STATUSES, post_of
from tournament.comments.posting import write_rationale
from tournament.entries.admission import join
from tournament.entries.models import Entry
from tournament.events.models import Event, Events
from tournament.forecasts.models import Forecast
from tournament.forecasts.submitting import Offer, submit
from tournament.operating.arrivals import arrival_of
from tournament.tournaments.models import Alias, Tournament
from tournament.visibility import listed_tournaments, visible_tournaments

_MOST_POSTS = 100


class Window(msgspec.Struct):
    limit: Annotated[int, msgspec.Meta(ge=0)] = 20
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0


class BotForecast(msgspec.Struct):
    question: Number
    probability_yes: float | None = None
    probability_yes_per_category: dict[str, float] | None = None
    continuous_cdf: list[float] | None = None

    def offer(self, event: Event) -> Offer:
        if self.probability_yes is not None:
            return Offer(event.number, [self.probability_yes])
        return Offer(event.number, self.probability_yes_per_category or self.continuous_cdf or ())


class BotComment(msgspec.Struct):
    on_post: Number
    text: str


class BotEndpoint(Endpoint):
    schema = None

    def events(self) -> Events:
        events = Event.objects.filter(
            is_published=True, tournament__in=visible_tournaments(self.request.user)
        )
        return events.select_related("tournament")

    def entry_in(self, tournament: Tournament) -> Entry:
        """A bot cannot click Join, so its first forecast does, where anyone may enter."""
        entry = tournament.entries.of(self.caller)
        if entry is None and tournament.admission == Tournament.Admission.OPEN:
            entry = join(tournament, self.caller)
        if entry is None:
            raise NotAllowed(f"Join {tournament.slug} with this account before it forecasts.")
        return entry

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        if is_about_timing(exc):
            response.status_code = 405
        return response


class Posts(BotEndpoint):
    def _listed(self, name: str) -> list[str]:
        values = self.request.query_params.getlist(name)
        return [part for value in values for part in value.replace("\0", "").split(",") if part][
            :100
        ]

    def _tournaments(self) -> QuerySet[Tournament]:
        names = self._listed("tournaments")
        if not names:
            return listed_tournaments(self.request.user)
        aliases = dict(Alias.objects.filter(name__in=names).values_list("name", "tournament"))
        # An id is easy to guess, so it does not find an unlisted tournament.
        ids = [
            int(name)
            for name in names
            if name not in aliases and name.isdecimal() and len(name) < 10
        ]
        by_id = listed_tournaments(self.request.user).filter(pk__in=ids)
        return Tournament.objects.filter(
            Q(slug__in=names) | Q(pk__in=aliases.values()) | Q(pk__in=by_id)
        )

    @operation(FORECAST)
    def get(self, query: Window) -> dict[str, Any]:
        events = self.events().filter(tournament__in=self._tournaments())
        if statuses := [
            ours for name in self._listed("statuses") for ours in STATUSES.get(name, ())
        ]:
            events = events.with_status(*statuses)
        if kinds := self._listed("forecast_type"):
            events = events.filter(kind__in=[kind for kind in kinds if kind in KINDS])
        for tournament in self._tournaments().filter(is_bandit=True):
            entry = tournament.entries.of(self.caller)
            asked = tournament.events.asking(entry or Entry(pk=0, tournament=tournament))
            events = events.exclude(pk__in=tournament.events.open().exclude(pk__in=asked))
        # Bots read only the first page, so what they have not answered comes first.
        answered = Exists(
            Forecast.objects.filter(event=OuterRef("pk"), entry__in=self.caller.entries.all())
        )
        start = min(query.offset, 2**31)
        ordered = events.alias(answered=answered).order_by(
            "is_counted", "answered", "closes_at", "pk"
        )
        page = list(ordered[start : start + min(query.limit, _MOST_POSTS)])
        own = Forecast.objects.by(self.caller).latest_of(page)
        return {"results": [post_of(event, own.get(event.pk)) for event in page]}


class OnePost(BotEndpoint):
    @operation(FORECAST)
    def get(self) -> dict[str, Any]:
        # Ids are easy to guess, so they reach only listed tournaments and the caller's own.
        event = self.events().get(
            pk=self.kwargs["number"], tournament__in=listed_tournaments(self.caller)
        )
        return post_of(event, Forecast.objects.by(self.caller).latest_of([event]).get(event.pk))


class Forecasts(BotEndpoint):
    @operation(FORECAST, 201)
    def post(
        self,
        body: Annotated[list[BotForecast], msgspec.Meta(max_length=limits.FORECASTS_PER_REQUEST)],
    ) -> dict[str, Any]:
        reachable = self.events().filter(tournament__in=listed_tournaments(self.caller))
        events = reachable.in_bulk([sent.question for sent in body])
        offers: dict[Tournament, list[Offer]] = defaultdict(list)
        for sent in body:
            if sent.question not in events:
                raise InvalidInput(
                    f"There is no question {sent.question} in a tournament that you can enter."
                )
            offers[events[sent.question].tournament].append(sent.offer(events[sent.question]))
        entries = [self.entry_in(tournament) for tournament in sorted(offers, key=lambda it: it.pk)]
        with transaction.atomic():
            for entry in entries:
                submit(
                    entry.tournament,
                    entry,
                    offers[entry.tournament],
                    arrived=arrival_of(self.request),
                )
        return {}


class Rationales(BotEndpoint):
    @operation(FORECAST, 201)
    def post(self, body: BotComment) -> dict[str, Any]:
        event = self.events().get(pk=body.on_post, tournament__in=listed_tournaments(self.caller))
        rationale = write_rationale(event, self.entry_in(event.tournament), body.text)
        return {"id": rationale.pk if rationale else None}


class Me(BotEndpoint):
    @operation(FORECAST)
    def get(self) -> dict[str, Any]:
        return {"id": self.caller.pk, "username": self.caller.name, "is_bot": self.caller.is_bot}


site_routes = [
    path("posts/", Posts.as_view()),
    path("posts/<int:number>/", OnePost.as_view()),
    path("questions/forecast/", Forecasts.as_view()),
    path("comments/create/", Rationales.as_view()),
    re_path(r"^users/me/?$", Me.as_view()),
]
