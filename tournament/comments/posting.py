"""Writing, editing, hiding and deleting comments."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from forecasting.language import whole
from tournament.activity.log import log_action
from tournament.comments.models import Comment, Kind
from tournament.comments.publishing import check_choice
from tournament.entries.models import Entry
from tournament.events.holding import check_open, hold_events
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.experts.models import Expert, Reader
from tournament.machinery.texts import check_text
from tournament.tournaments.consent import has_consented

MOST_COMMENTS_EACH = 1000
LONGEST_CLARIFICATION = 2000
_RETRIES_WITHIN = timedelta(minutes=10)


def _has_discussion(event: Event) -> bool:
    """Talk in a blind part would pass forecasts on."""
    return event.is_unsealed or (event.tournament.open_discussion and not event.is_blind)


def kinds_for(event: Event, entry: Entry | None, *, is_organiser: bool) -> list[Kind]:
    """What this person may write about the event now."""
    is_member = is_organiser or entry is not None
    may_talk = is_organiser or (entry is not None and not entry.is_waiting)
    allowed = {
        Kind.REASON: entry is not None and not event.is_unsealed,
        Kind.DISCUSSION: may_talk and _has_discussion(event),
        Kind.CLARIFICATION: is_organiser,
        Kind.QUESTION: entry is not None and not event.is_unsealed,
        Kind.PRIVATE: is_member,
    }
    return [kind for kind, may in allowed.items() if may and event.is_published]


def _check(text: str, kind: str | None) -> None:
    most = LONGEST_CLARIFICATION if kind == Kind.CLARIFICATION else limits.TEXT_CHARACTERS
    check_text(text, "text", most, required=True)


def _refusal(event: Event, kind: Kind) -> Exception:
    if kind is Kind.CLARIFICATION:
        return NotAllowed(gettext("Only this tournament's organisers can pin a clarification."))
    if kind is Kind.PRIVATE_REASON:
        return InvalidInput("Send it as private. With your consent it counts as a reason.", "kind")
    if kind is Kind.QUESTION:
        too_late = gettext("A question can be sent only by an expert, before the close.")
        return InvalidInput(too_late, "kind")
    if kind is not Kind.DISCUSSION:
        return InvalidInput(f"A {kind} can be sent only by an expert, before the close.", "kind")
    if _has_discussion(event):
        return NotAllowed("You can join the discussion once you are approved.")
    if event.tournament.open_discussion:
        return InvalidInput("The discussion starts when the blind part ends.", "kind")
    return InvalidInput("The discussion starts at the close.", "kind")


@transaction.atomic
def comment(
    event: Event,
    author: Expert,
    text: str,
    kind: Kind | None = None,
    arrived: datetime | None = None,
    *,
    is_published: bool = False,
) -> Comment:
    """Adds to what the author has written. A retry of the last one changes nothing."""
    _check(text, kind)
    if not event.is_published:
        raise InvalidInput("Publish the event before you write about it.")
    tournament = event.tournament
    entry = tournament.entries.of(author)
    kinds = kinds_for(event, entry, is_organiser=tournament.is_organised_by(author))
    if not kinds:
        raise NotAllowed(gettext("Join the tournament to take part in its discussion."))
    kind = kind or (Kind.REASON if Kind.REASON in kinds else Kind.DISCUSSION)
    if kind not in kinds:
        raise _refusal(event, kind)
    _check_publishing(event, kind, is_published=is_published)
    if entry and kind is Kind.REASON:
        check_open(hold_events(tournament, [event.number]).get(), entry, arrived or timezone.now())
    # A retry may overlap the first try, so one author's comments take turns.
    Expert.objects.select_for_update(no_key=True).values("pk").get(pk=author.pk)
    own, now = event.comments.filter(author=author), arrived or timezone.now()
    is_open = event.status_at(now) is Status.OPEN
    if kind is Kind.PRIVATE and entry and is_open and has_consented(tournament, author):
        kind = Kind.PRIVATE_REASON
    last = own.filter(kind=kind, written_at__gt=now - _RETRIES_WITHIN).order_by("pk").last()
    if last and (last.text, last.is_published) == (text, is_published):
        return last
    if own.count() >= MOST_COMMENTS_EACH:
        too_many = gettext("You can write at most %(most)s comments on one event.")
        raise InvalidInput(too_many % {"most": whole(MOST_COMMENTS_EACH)})
    if kind is Kind.CLARIFICATION:
        log_action(f"Pinned a clarification to event {event.number}", tournament.pk)
    return event.comments.create(
        author=author,
        kind=kind,
        text=text,
        is_rationale=kind is Kind.REASON and not own.filter(is_rationale=True).exists(),
        is_published=is_published,
        written_at=now,
    )


def _check_publishing(event: Event, kind: str, *, is_published: bool) -> None:
    if is_published and kind != Kind.REASON:
        raise InvalidInput("Only a reason can be published early.", "is_published")
    check_choice(event.tournament.terms, "is_published", is_published=is_published)


def set_published(written: Comment, caller: Reader, *, is_published: bool) -> None:
    _require_author(written, caller)
    _check_publishing(written.event, written.kind, is_published=is_published)
    written.is_published = is_published
    Comment.objects.filter(pk=written.pk).update(is_published=is_published)


def _require_author(written: Comment, caller: Reader) -> None:
    if written.author_id != caller.pk:
        raise NotAllowed(gettext("Only its author can change a comment."))


def edit(written: Comment, caller: Reader, text: str) -> None:
    _require_author(written, caller)
    _check(text, written.kind)
    if written.kind == Kind.CLARIFICATION and not written.event.tournament.is_organised_by(caller):
        raise _refusal(written.event, Kind.CLARIFICATION)
    if text != written.text:
        written.text, written.edited_at = text, timezone.now()
        Comment.objects.filter(pk=written.pk).update(text=text, edited_at=written.edited_at)


def delete(written: Comment, caller: Reader) -> None:
    _require_author(written, caller)
    written.delete()


def set_hidden(shown: Comment, *, hidden: bool) -> None:
    shown.is_hidden = hidden
    Comment.objects.filter(pk=shown.pk).update(is_hidden=hidden)
    action = f"{'Hid' if hidden else 'Showed'} a comment on event {shown.event.number}"
    log_action(action, shown.event.tournament_id)
