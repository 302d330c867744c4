"""One mail an hour at most, of the updates that an expert has still not read.

Results and new events have mails of their own.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import ngettext

from forecasting.units import microseconds
from tournament.comments.models import Comment, Kind
from tournament.events.models import Event, Suggestion
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast
from tournament.inbox.items import Gathered, gathered, items_of
from tournament.inbox.models import Mailing
from tournament.inbox.updates import RECORD_TOPICS, Inbox, Topic
from tournament.ledger.models import LedgerRecord
from tournament.outbox.models import Mail
from tournament.outbox.posting import Letter, post, write_letter
from tournament.outbox.subscriptions import MailKind
from tournament.tournaments.models import Tournament

BETWEEN_MAILS = timedelta(hours=1)
_SETTLES = timedelta(minutes=2)
"""A change is dated before it is stored, so the latest are left for the next mail."""
_MOST_ITEMS = 25
_OWN_MAIL = (Topic.RESULT, Topic.OPENING)


def is_due() -> bool:
    since = Mailing.objects.values_list("since", flat=True).first()
    if since is None:
        return Tournament.objects.exists()
    if since > timezone.now() - _SETTLES - BETWEEN_MAILS:
        return False
    return (
        _records(since).exists()
        or Comment.objects.told_since(since).exists()
        or _suggestions(since).exists()
    )


def write_mails(mailing: Mailing) -> None:
    """It starts from now, and moves on also without mail, so that no backlog is ever sent."""
    now = timezone.now()
    row = Mailing.objects.filter(pk=mailing.pk)
    if mailing.since is None:
        row.update(since=now)
        return
    until = mailing.until or now - _SETTLES
    row.update(until=until)
    if settings.SENDS_MAIL:
        post(_mails(mailing.since, until))
    row.update(since=until, until=None)


def _records(since: datetime) -> QuerySet[LedgerRecord]:
    return LedgerRecord.objects.filter(
        tournament__in=Tournament.objects.filter(ledger_at__gt=since),
        kind__in=[kind for kind, topic in RECORD_TOPICS.items() if topic not in _OWN_MAIL],
        at__gt=microseconds(since),
    )


def _suggestions(since: datetime) -> QuerySet[Suggestion]:
    changed = Tournament.objects.filter(ledger_at__gt=since - _SETTLES)
    return Suggestion.objects.filter(tournament__in=changed, suggested_at__gt=since)


def _concerned(since: datetime) -> QuerySet[Expert]:
    """All who may have an update. Their inboxes tell who has."""
    comments = Comment.objects.told_since(since)
    records = _records(since)
    edited = Event.objects.filter(
        Exists(records.filter(tournament=OuterRef("tournament"), event_number=OuterRef("number"))),
        tournament__in=records.values("tournament"),
    )
    clarified = comments.filter(kind=Kind.CLARIFICATION).values("event")
    forecasts = Forecast.objects.filter(Q(event__in=edited) | Q(event__in=clarified))
    talk = Comment.objects.filter(
        Q(kind__in=[Kind.DISCUSSION, Kind.QUESTION]) | Q(is_published=True),
        event__in=comments.values("event"),
    )
    organisers = Tournament.organisers.through.objects.filter(
        Q(tournament__in=comments.filter(kind=Kind.QUESTION).values("event__tournament"))
        | Q(tournament__in=_suggestions(since).values("tournament"))
    )
    return Expert.objects.filter(
        Q(pk__in=forecasts.values("entry__expert"))
        | Q(pk__in=talk.values("author"))
        | Q(pk__in=organisers.values("expert")),
        mail_updates=True,
        is_active=True,
        is_bot=False,
    )


def _letter(inbox: Inbox, found: list[Gathered]) -> Letter:
    items = items_of(inbox, found[:_MOST_ITEMS])
    subject = f"{items[0].lines[0].label}: {items[0].title}"
    if others := len(found) - 1:
        several = ngettext("%(first)s, and %(count)d more", "%(first)s, and %(count)d more", others)
        subject = several % {"first": subject, "count": others}
    return write_letter(subject, "updates", items=items, more=len(found[_MOST_ITEMS:]))


def _mails(since: datetime, until: datetime) -> Iterator[Mail]:
    for expert in _concerned(since).order_by("pk"):
        inbox = Inbox.of(expert, since)
        found = gathered(
            it for it in inbox.unread() if it.at <= until and it.topic not in _OWN_MAIL
        )
        if not found:
            continue
        with translation.override(expert.language):
            letter = _letter(inbox, found)
        yield letter.to(
            expert.email,
            key=f"updates/{microseconds(since)}/{expert.pk}",
            subscription=MailKind.UPDATES.subscription_of(expert.pk),
        )
