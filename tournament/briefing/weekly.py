"""The weekly mail: who asked for it, and writing it once."""

from datetime import datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from tournament.briefing.gathering import briefing_of
from tournament.briefing.models import Follower
from tournament.experts.models import Expert
from tournament.outbox.posting import Letter, post, write_letter
from tournament.outbox.subscriptions import MailKind
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_tournaments

_MORNING = time(7)


def next_monday(zone: str = "UTC") -> datetime:
    now = timezone.now().astimezone(ZoneInfo(zone))
    monday = datetime.combine(now.date() - timedelta(days=now.weekday()), _MORNING, now.tzinfo)
    return monday if monday > now else monday + timedelta(weeks=1)


def follow(expert: Expert, tournament: Tournament, zone: str) -> None:
    if not settings.SENDS_MAIL:
        raise InvalidInput(gettext("This site sends no mail."))
    first = {"zone": zone, "due_at": next_monday(zone)}
    Follower.objects.get_or_create(first, tournament=tournament, expert=expert)


def unfollow(expert: Expert, tournament: Tournament) -> None:
    tournament.followers.filter(expert=expert).delete()


def due_followers() -> QuerySet[Follower]:
    return Follower.objects.filter(due_at__lte=timezone.now())


def write_briefings(tournament_id: int) -> None:
    """After an outage each gets one, of the last seven days."""
    due = list(due_followers().filter(tournament=tournament_id).select_related("expert"))
    if not due:
        return
    tournament = due[0].tournament

    @cache
    def letter_in(zone: str, language: str) -> Letter | None:
        with timezone.override(zone), translation.override(language):
            briefing = briefing_of(tournament)
            subject = gettext("Weekly briefing: %(title)s") % {"title": tournament.title}
            return (
                write_letter(subject, "briefing", briefing=briefing) if briefing.has_news else None
            )

    for follower in due:
        expert, row = follower.expert, Follower.objects.filter(pk=follower.pk)
        if not visible_tournaments(expert).filter(pk=tournament_id).exists():
            row.delete()
            continue
        letter = letter_in(follower.zone, expert.language) if expert.is_active else None
        with transaction.atomic():
            # Of two workers, only one can move the date on.
            is_ours = row.filter(due_at=follower.due_at).update(due_at=next_monday(follower.zone))
            if is_ours and letter:
                subscription = MailKind.BRIEFINGS.subscription_of(expert.pk)
                post([letter.to(expert.email, subscription=subscription)])
