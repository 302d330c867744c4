"""What an event's page shows of comments: comments/clarifications.html and discussion.html."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Left, Length
from django.db.models.lookups import GreaterThan

from tournament.comments.models import Comment
from tournament.comments.posting import LONGEST_CLARIFICATION
from tournament.events.models import Event
from tournament.pages.access import Visit, page_of
from tournament.pages.comments.forms import CommentForm
from tournament.visibility import visible_comments

_PER_PAGE = 30


def shortened(comments: QuerySet[Comment]) -> QuerySet[Comment]:
    """For comments/comment.html in a list. A bot's comment can run to many pages."""
    return comments.defer("text").annotate(
        start=Left("text", LONGEST_CLARIFICATION),
        is_cut=GreaterThan(Length("text"), LONGEST_CLARIFICATION),
    )


def event_context(visit: Visit, event: Event) -> dict[str, Any]:
    """A rationale is left to the forecast that it stands beside."""
    forecasts = event.forecasts.filter(
        entry__tournament=event.tournament, entry__expert=OuterRef("author")
    )
    comments = visible_comments(visit.viewer, event).alias(has_forecast=Exists(forecasts))
    listed = comments.exclude(is_rationale=True, has_forecast=True)
    form = CommentForm(visit, event)
    return {
        "clarifications": event.comments.pinned(),
        "comments": page_of(visit.request, shortened(listed), _PER_PAGE),
        "comment_form": form if form.kinds else None,
    }
