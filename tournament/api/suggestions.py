from datetime import datetime
from typing import Self

import msgspec
from django.urls import path

from tournament.api.endpoint import FORECAST, FULL, Endpoint, Input, Page, Paging, operation
from tournament.api.events import DatedEvent, EventsEndpoint, EventShown
from tournament.events import suggestions
from tournament.events.models import Suggestion
from tournament.visibility import visible_suggestions


class SuggestionShown(msgspec.Struct):
    id: int
    author: str
    title: str
    criteria: str
    suggested_at: datetime
    state: str
    reply: str
    event: int | None
    """The event that it became, once that is published."""

    @classmethod
    def of(cls, it: Suggestion) -> Self:
        return cls(
            id=it.pk,
            author=it.author.name,
            title=it.title,
            criteria=it.criteria,
            suggested_at=it.suggested_at,
            state=it.state,
            reply=it.reply,
            event=it.event.number if it.event and it.event.is_published else None,
        )


class SuggestionSent(Input):
    title: str
    criteria: str = ""


class Reply(Input):
    reply: str = ""


class Suggestions(Endpoint):
    @operation(FORECAST)
    def get(self, query: Paging) -> Page[SuggestionShown]:
        """The caller's own. An organiser gets all, with those that wait first."""
        found = visible_suggestions(self.caller, self.tournament).waiting_first()
        return query.page(found, SuggestionShown.of)

    @operation(FULL, 201)
    def post(self, body: SuggestionSent) -> SuggestionShown:
        """Suggest an event."""
        return SuggestionShown.of(
            suggestions.suggest(
                self.tournament, self.caller, title=body.title, criteria=body.criteria
            )
        )


class Accepting(EventsEndpoint):
    @operation(FULL, 201)
    def post(self, body: DatedEvent) -> EventShown:
        """Make an event of the suggestion, with a close and any other fields."""
        suggestion = self.organised.suggestions.get(pk=self.kwargs["pk"])
        wanted = body.wanted(title=suggestion.title, criteria=suggestion.criteria)
        return self.show([suggestions.accept(suggestion, wanted)])[0]


class Declining(Endpoint):
    @operation(FULL)
    def post(self, body: Reply) -> SuggestionShown:
        suggestion = self.organised.suggestions.get(pk=self.kwargs["pk"])
        suggestions.decline(suggestion, body.reply)
        return SuggestionShown.of(suggestion)


tournament_routes = [
    path("suggestions/", Suggestions.as_view()),
    path("suggestions/<int:pk>/accept/", Accepting.as_view()),
    path("suggestions/<int:pk>/decline/", Declining.as_view()),
]
