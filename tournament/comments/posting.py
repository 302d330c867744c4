"""Rationales, sealed until the close, and the discussion after it."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from forecasting.errors import InvalidInput, NotAllowed
from tournament.activity.log import log_action
from tournament.comments.models import Comment
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.experts.models import Expert
from tournament.forecasts.submitting import Sitting
from tournament.texts import check_text

MOST_COMMENTS_EACH = 100


@transaction.atomic
def write_rationale(event: Event, entry: Entry, text: str) -> Comment | None:
    """Replaces the expert's rationale. Empty text removes it."""
    check_text(text, "rationale")
    sitting = Sitting(event.tournament, entry, [event.number], None)
    if sitting.refusals:
        raise sitting.refusals[event.number]
    now = sitting.at
    which: dict[str, Any] = {"author_id": entry.expert_id, "is_rationale": True}
    if not text.strip():
        event.comments.filter(**which).delete()
        return None
    return event.comments.update_or_create(**which, defaults={"text": text, "written_at": now})[0]


def comment(event: Event, author: Expert, text: str) -> Comment:
    """A rationale while the event is open, and discussion after that."""
    check_text(text, "text", required=True)
    entry = event.tournament.entries.of(author)
    if entry and not event.is_counted:
        rationale = write_rationale(event, entry, text)
        assert rationale
        return rationale
    if not (entry or event.tournament.is_organised_by(author)):
        raise NotAllowed("Join the tournament to take part in its discussion.")
    if not event.is_counted:
        raise InvalidInput("The discussion starts at the close.")
    if event.comments.filter(author=author).count() >= MOST_COMMENTS_EACH:
        raise InvalidInput(f"You can write at most {MOST_COMMENTS_EACH} comments on one event.")
    return event.comments.create(
        author=author, text=text, kind="discussion", is_rationale=False, written_at=timezone.now()
    )


def set_hidden(shown: Comment, *, hidden: bool) -> None:
    shown.is_hidden = hidden
    shown.save(update_fields=["is_hidden"])
    log_action(f"{'Hid' if hidden else 'Showed'} comment {shown.pk}", shown.event.tournament_id)
