from datetime import datetime
from typing import Self

import msgspec
from django.urls import path

from tournament.api.endpoint import FORECAST, FULL, Endpoint, Input, Page, Paging, operation
from tournament.comments import posting
from tournament.comments.models import Comment
from tournament.visibility import visible_comments


class CommentShown(msgspec.Struct):
    id: int
    author: str
    text: str
    is_rationale: bool
    is_hidden: bool
    written_at: datetime

    @classmethod
    def of(cls, it: Comment) -> Self:
        return cls(it.pk, it.author.name, it.text, it.is_rationale, it.is_hidden, it.written_at)


class CommentSent(Input):
    text: str


class Hiding(Input):
    is_hidden: bool


class Comments(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[CommentShown]:
        """Before the close, only the caller's own rationale."""
        return query.page(visible_comments(self.request.user, self.event), CommentShown.of)

    @operation(FORECAST, 201)
    def post(self, body: CommentSent) -> CommentShown:
        """Before the close this replaces the caller's sealed rationale. After it, it is public."""
        return CommentShown.of(posting.comment(self.event, self.caller, body.text))


class OneComment(Endpoint):
    @operation(FULL)
    def patch(self, body: Hiding) -> CommentShown:
        shown = visible_comments(self.caller, self.organised_event).get(
            pk=self.kwargs["comment_id"]
        )
        posting.set_hidden(shown, hidden=body.is_hidden)
        return CommentShown.of(shown)


tournament_routes = [
    path("events/<int:number>/comments/", Comments.as_view()),
    path("events/<int:number>/comments/<int:comment_id>/", OneComment.as_view()),
]
