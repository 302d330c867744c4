"""Mail about events that have opened, and about those that close soon."""

from collections import defaultdict
from datetime import timedelta
from functools import lru_cache

from django.conf import settings
from django.db.models import CharField, Exists, OuterRef, Q, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop, ngettext

from tournament.events.models import Event, Events
from tournament.notices.cursors import advance, cursors_with_news, due, mark_told, openings
from tournament.notices.models import Cursor
from tournament.notices.recipients import MOST_LISTED, recipients
from tournament.outbox.models import Mail
from tournament.outbox.posting import Letter, in_each_language, post, write_letter
from tournament.outbox.subscriptions import MailKind
from tournament.tournaments.models import Tournament

CONSUMER = "new events"
REMINDER_HORIZON = timedelta(hours=36)
BETWEEN_NEW_EVENT_MAILS = timedelta(hours=1)


def _listing(subject: str, template: str, events: list[Event], **context: object) -> Letter:
    more = max(0, len(events) - MOST_LISTED)
    return write_letter(subject, template, events=events[:MOST_LISTED], more=more, **context)


def write_new_events() -> None:
    for cursor in cursors_with_news(CONSUMER):
        # Where only the selected expert is asked, the mail of the selection says so.
        is_wanted = settings.SENDS_MAIL and not cursor.tournament.terms.asks_one_expert
        has_told = _tell_new_events(cursor)  # what a crash left, or what has just opened
        if not has_told:
            advance(cursor, ["event"] if is_wanted else [])
            has_told = _tell_new_events(cursor)
        rest_until = timezone.now() + BETWEEN_NEW_EVENT_MAILS if has_told else None
        Cursor.objects.filter(pk=cursor.pk).update(leased_until=rest_until)


def _tell_new_events(cursor: Cursor) -> bool:
    if not (opened := openings(cursor, due(cursor))):
        return False
    tournament, events = cursor.tournament, [event for _, event in opened]
    letter = in_each_language(lambda: _new_events(tournament, events))
    people = recipients(tournament, MailKind.NEW_EVENTS, is_bot=False)
    post(it.mail(letter(it.language), f"events/{cursor.pk}/{opened[0][0].seq}") for it in people)
    mark_told([item for item, _ in opened])
    return bool(people)


def _new_events(tournament: Tournament, events: list[Event]) -> Letter:
    subject = ngettext(
        "%(count)d new event in %(title)s", "%(count)d new events in %(title)s", len(events)
    ) % {"count": len(events), "title": tournament.title}
    if len(events) == 1:
        subject = gettext("New event: %(title)s") % {"title": events[0].title}
    return _listing(subject, "new_events", events, tournament=tournament)


def write_reminders() -> None:
    """Of what closes soon without an expert's forecast, and of the blind parts that end soon."""
    if not settings.SENDS_MAIL:
        return
    now = timezone.now()
    events = Event.objects.open().filter(tournament__copy_of="", tournament__is_staged=False)
    blind = events.with_blind_part().exclude(pk__in=events.revealed(now).values("pk"))
    # Each has a daily mail of its own, so that one about closes never uses up that of a reveal.
    _remind(
        "blind", gettext_noop("Blind parts that end soon"), blind.revealed(now + REMINDER_HORIZON)
    )
    closing = events.filter(closes_at__lte=now + REMINDER_HORIZON)
    _remind(
        "reminder",
        gettext_noop("Events that close soon"),
        closing.exclude(pk__in=blind.values("pk")),
    )


def _remind(template: str, subject: str, soon: Events) -> None:
    """At most once a day for each expert."""
    today = f"{template}/{timezone.now():%Y-%m-%d}/"
    key = Concat(Value(today), Cast(OuterRef("expert"), CharField()))
    wants_one = Q(~Exists(Mail.objects.filter(key=key)), expert__mail_reminders=True, is_bot=False)
    unanswered: dict[tuple[int, str, str], list[Event]] = defaultdict(list)
    for event in soon.select_related("tournament").order_by("closes_at"):
        silent = event.asked_entries().with_access().exclude(forecasts__event=event)
        for expert in silent.filter(wants_one).values_list(
            "expert", "expert__email", "expert__language"
        ):
            unanswered[expert].append(event)

    @lru_cache(256)
    def about(language: str, *events: Event) -> Letter:
        with translation.override(language):
            return _listing(gettext(subject), template, list(events))

    post(
        about(language, *it).to(
            address, key=f"{today}{pk}", subscription=MailKind.REMINDERS.subscription_of(pk)
        )
        for (pk, address, language), it in unanswered.items()
    )
