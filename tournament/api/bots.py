"""The part of Metaculus's API that its `forecasting-tools` client uses.

Unknown input is ignored.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import product
from typing import Annotated, Any

import msgspec
from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import path, re_path, reverse
from rest_framework.response import Response

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from forecasting.questions import KINDS
from forecasting.receipts.canonical import sha256
from tournament.api.endpoint import FORECAST, Endpoint, Number, operation
from tournament.api.errors import is_about_timing
from tournament.api.posts import STATUSES, posts_of
from tournament.comments.models import Kind
from tournament.comments.posting import comment
from tournament.entries.admission import join
from tournament.entries.models import Entry
from tournament.events.models import Event, Events
from tournament.forecasts.models import Forecast
from tournament.forecasts.submitting import NewForecast, submit
from tournament.machinery.arrivals import arrival_of
from tournament.tournaments.models import Tournament
from tournament.visibility import Role, listed_tournaments, visible_tournaments

_MOST_POSTS = 100
_FOUND_SECONDS = 30 * 86400
_PAGING_SECONDS = 86400
_NO_WITHDRAWING = (
    "A forecast here stands until it is replaced or its event closes, since a skipped event is "
    "scored too. To take no side, forecast even odds."
)
_TIMES = {
    "published_at": "opens_at",
    "open_time": "opens_at",
    "scheduled_close_time": "closes_at",
    "scheduled_resolve_time": "due_at",
}


class Window(msgspec.Struct):
    limit: Annotated[int, msgspec.Meta(ge=0)] = 20
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0


class BotForecast(msgspec.Struct):
    question: Number
    probability_yes: float | None = None
    probability_yes_per_category: dict[str, float] | None = None
    continuous_cdf: list[float] | None = None
    end_time: Any = None

    def as_new(self, event: Event) -> NewForecast:
        if self.end_time is not None:
            raise InvalidInput(f"{_NO_WITHDRAWING} Leave end_time out.", "end_time")
        if self.probability_yes is not None:
            return NewForecast(event.number, [self.probability_yes])
        return NewForecast(
            event.number, self.probability_yes_per_category or self.continuous_cdf or ()
        )


class BotComment(msgspec.Struct):
    on_post: Number
    text: str
    is_private: bool = True


def _published() -> Events:
    return Event.objects.published().select_related("tournament")


def _moment(name: str, text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InvalidInput(f"“{text}” is not a time such as 2027-03-14.", name) from None


class BotEndpoint(Endpoint):
    schema = None

    def events(self, ids: Collection[int]) -> dict[int, Event]:
        """Ids are easy to guess, so one reaches an unlisted tournament only if the caller has
        listed that tournament's questions by its name."""
        visible = _published().filter(tournament__in=visible_tournaments(self.caller))
        events = visible.in_bulk(ids)
        unreached = {
            tournament
            for tournament in {event.tournament for event in events.values()}
            if self._is_unlisted(tournament) and not cache.get(self._found_key(tournament))
        }
        return {pk: event for pk, event in events.items() if event.tournament not in unreached}

    def event_of(self, pk: int) -> Event:
        if (event := self.events([pk]).get(pk)) is None:
            raise Event.DoesNotExist
        return event

    def note_found(self, tournament: Tournament) -> None:
        if self._is_unlisted(tournament):
            cache.set(self._found_key(tournament), True, _FOUND_SECONDS)

    def _is_unlisted(self, tournament: Tournament) -> bool:
        return not listed_tournaments(self.caller).filter(pk=tournament.pk).exists()

    def _found_key(self, tournament: Tournament) -> str:
        return f"found/{self.caller.pk}/{tournament.pk}/{tournament.slug}"

    def entry_in(self, tournament: Tournament) -> Entry:
        """A bot cannot click Join, so its first forecast does, where anyone may enter."""
        entry = tournament.entries.of(self.caller)
        self._require_consent(tournament, entry)
        if entry is None and tournament.admission == Tournament.Admission.OPEN:
            entry = join(tournament, self.caller)
        if entry is None:
            raise NotAllowed(f"Join {tournament.slug} with this account before it forecasts.")
        return entry

    def _require_consent(self, tournament: Tournament, entry: Entry | None) -> None:
        """A bot sees no page, so its owner agrees for it. One that is under way goes on."""
        if Role(self.caller, tournament).owes_consent and not (entry and entry.forecasts.exists()):
            page = self.request.build_absolute_uri(reverse("consent", args=[tournament.slug]))
            raise NotAllowed(
                f"{tournament.slug} requires reasons, and gives private ones to its organisers at "
                f"the close. Sign in with this account, and agree to that at {page}"
            )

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

    def _tournament(self, name: str) -> Tournament:
        """Every stock bot sends the same aliases, so only its slug gives an unlisted one away."""
        visible, listed = visible_tournaments(self.caller), listed_tournaments(self.caller)
        is_known = Q(pk__in=listed) | Q(pk__in=self.caller.entries.values("tournament"))
        found = visible.filter(Q(slug=name) | Q(is_known, aliases__name=name)).first()
        if found is None and name.isdecimal() and len(name) < 10:
            found = listed.filter(pk=int(name)).first()
        if found is None:
            raise InvalidInput(
                f"There is no tournament “{name}” that this account can see. Name it by the slug "
                "in its address, or join it and ask its organiser to add this name as an alias.",
                "tournaments",
            )
        self.note_found(found)
        return found

    def _tournaments(self) -> QuerySet[Tournament]:
        if names := self._listed("tournaments"):
            return Tournament.objects.filter(pk__in=[self._tournament(name).pk for name in names])
        return listed_tournaments(self.caller)

    def _is_answered(self) -> Exists:
        return Exists(Forecast.objects.by(self.caller).filter(event=OuterRef("pk")))

    def _filtered(self, events: Events) -> Events:
        sent = self.request.query_params
        if statuses := [
            ours for name in self._listed("statuses") for ours in STATUSES.get(name, ())
        ]:
            events = events.with_status(*statuses)
        if kinds := self._listed("forecast_type"):
            events = events.filter(kind__in=[kind for kind in kinds if kind in KINDS])
        for (theirs, ours), bound in product(_TIMES.items(), ("gt", "gte", "lt", "lte")):
            if text := sent.get(name := f"{theirs}__{bound}"):
                events = events.filter(**{f"{ours}__{bound}": _moment(name, text)})
        for name, is_answered in (("forecaster_id", True), ("not_forecaster_id", False)):
            if who := sent.get(name):
                if who != str(self.caller.pk):
                    raise InvalidInput(f"{name} can only be your own, {self.caller.pk}.", name)
                events = events.filter(self._is_answered() if is_answered else ~self._is_answered())
        return events

    @operation(FORECAST)
    def get(self, query: Window) -> dict[str, Any]:
        tournaments = self._tournaments()
        events = _published().filter(tournament__in=tournaments)
        for tournament in tournaments.filter(is_bandit=True):
            entry = tournament.entries.of(self.caller)
            asked = tournament.events.asking(entry or Entry(pk=0, tournament=tournament))
            events = events.exclude(pk__in=tournament.events.open().exclude(pk__in=asked))
        # Bots read only the first page, so what they have not answered comes first.
        ordered = self._filtered(events).order_by(
            "is_unsealed", self._is_answered(), "closes_at", "pk"
        )
        start, size = min(query.offset, 2**31), min(query.limit, _MOST_POSTS)
        ids = self._page(ordered, start, size)
        page = events.in_bulk(ids[:size])
        return {
            "next": self._link(start + size) if 0 < size < len(ids) else None,
            "previous": self._link(max(0, start - size)) if start and size else None,
            "results": posts_of([page[pk] for pk in ids if pk in page], self.caller),
        }

    def _page(self, ordered: Events, start: int, size: int) -> list[int]:
        """Its ids, and one more if there is one.

        Forecasts and closes shift the list, and the stock client works out its own offsets. So an
        offset passes over the posts that this caller was sent for the places before it.
        """
        asked = [it for it in self.request.query_params.lists() if it[0] not in ("limit", "offset")]
        key = f"posts/{self.caller.pk}/{sha256(repr(sorted(asked)).encode())}"
        sent: list[int] = cache.get(key, [])[:start] if start else []
        ids = ordered.values_list("pk", flat=True)
        if len(sent) < start:
            return list(ids[start : start + size + 1])
        passed = set(sent)
        page = [pk for pk in ids[: start + size + 1] if pk not in passed][: size + 1]
        cache.set(key, sent + page[:size], _PAGING_SECONDS)
        return page

    def _link(self, offset: int) -> str:
        parameters = self.request.query_params.copy()
        parameters["offset"] = str(offset)
        return self.request.build_absolute_uri(f"?{parameters.urlencode()}")


class OnePost(BotEndpoint):
    @operation(FORECAST)
    def get(self) -> dict[str, Any]:
        return posts_of([self.event_of(self.kwargs["number"])], self.caller)[0]


class Forecasts(BotEndpoint):
    @operation(FORECAST, 201)
    def post(
        self,
        body: Annotated[list[BotForecast], msgspec.Meta(max_length=limits.FORECASTS_PER_REQUEST)],
    ) -> dict[str, Any]:
        events = self.events([sent.question for sent in body])
        forecasts: dict[Tournament, list[NewForecast]] = defaultdict(list)
        for sent in body:
            if sent.question not in events:
                raise InvalidInput(
                    f"There is no question {sent.question} in a tournament that you can enter."
                )
            forecasts[events[sent.question].tournament].append(sent.as_new(events[sent.question]))
        entries = [
            self.entry_in(tournament) for tournament in sorted(forecasts, key=lambda it: it.pk)
        ]
        with transaction.atomic():
            for entry in entries:
                submit(
                    entry.tournament,
                    entry,
                    forecasts[entry.tournament],
                    arrived=arrival_of(self.request),
                    reasons_follow=True,
                )
        return {}


class Withdrawal(BotEndpoint):
    @operation(FORECAST)
    def post(self) -> None:
        raise NotAllowed(f"Forecasts cannot be withdrawn. {_NO_WITHDRAWING}")


class Comments(BotEndpoint):
    @operation(FORECAST, 201)
    def post(self, body: BotComment) -> dict[str, Any]:
        event = self.event_of(body.on_post)
        self.entry_in(event.tournament)
        kind = Kind.PRIVATE if body.is_private else None
        return {"id": comment(event, self.caller, body.text, kind, arrival_of(self.request)).pk}


class Me(BotEndpoint):
    @operation(FORECAST)
    def get(self) -> dict[str, Any]:
        return {"id": self.caller.pk, "username": self.caller.name, "is_bot": self.caller.is_bot}


site_routes = [
    path("posts/", Posts.as_view()),
    path("posts/<int:number>/", OnePost.as_view()),
    path("questions/forecast/", Forecasts.as_view()),
    path("questions/withdraw/", Withdrawal.as_view()),
    path("comments/create/", Comments.as_view()),
    re_path(r"^users/me/?$", Me.as_view()),
]
