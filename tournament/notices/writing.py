"""Turning what has happened into mail. One sweep's results reach each expert as one message."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string
from django.utils import timezone

from tournament.draws.models import Draw
from tournament.entries.models import Invite
from tournament.events.models import Event
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast
from tournament.notices.models import Notice
from tournament.standings.payouts import payouts_of
from tournament.storage import BATCH_ROWS

REMINDER_HORIZON = timedelta(hours=36)


def _notice(to: Expert | str, key: str, template: str, subject: str, **context: Any) -> Notice:
    body = render_to_string(f"mail/{template}.txt", {"site": settings.SITE_URL, **context})
    expert, address = (to, to.email) if isinstance(to, Expert) else (None, to)
    return Notice(
        expert=expert, address=address, key=key, subject=" ".join(subject.split()), body=body
    )


def _post(notices: Iterable[Notice]) -> None:
    if settings.SENDS_MAIL:
        Notice.objects.bulk_create(notices, BATCH_ROWS, ignore_conflicts=True)


def write_news() -> None:
    """Without mail set up this only ticks things off, so setting it up later sends no backlog."""
    sources: list[tuple[Any, Any]] = [
        (Invite.objects.all(), _invites),
        (Draw.objects.filter(is_held=True), _draws),
        (Event.objects.exclude(resolution=""), _results),
    ]
    for happened, write in sources:
        unmailed = happened.filter(is_mailed=False)
        while unmailed.exists():
            with transaction.atomic():
                rows = list(unmailed.select_for_update(no_key=True).order_by("pk")[:BATCH_ROWS])
                _post(write(rows))
                happened.filter(pk__in=[row.pk for row in rows]).update(is_mailed=True)


def _invites(invites: list[Invite]) -> Iterable[Notice]:
    for invite in invites:
        subject = f"You are invited to {invite.tournament.title}"
        yield _notice(invite.email, f"invite/{invite.pk}", "invite", subject=subject, invite=invite)


def _draws(draws: list[Draw]) -> Iterable[Notice]:
    for draw in draws:
        if draw.event is None:
            yield from _final_results(draw)
        elif draw.selected and (expert := draw.selected.expert) and expert.mail_selections:
            subject = f"You were selected: {draw.event.title}"
            yield _notice(
                expert,
                f"selected/{draw.pk}",
                "selected",
                subject=subject,
                draw=draw,
                event=draw.event,
            )


def _final_results(draw: Draw) -> Iterable[Notice]:
    tournament = draw.tournament
    owed = {line.entry: line.total for line in payouts_of(tournament).lines}
    places = {entry: place for place, entry in enumerate(draw.outcome.ranking, 1)}
    for entry in tournament.entries.select_related("expert"):
        # Mail about a prize cannot be turned off.
        if entry.expert and (entry.expert.mail_results or entry.number in owed):
            yield _notice(
                entry.expert,
                f"final/{draw.pk}",
                "final",
                subject=f"The final draw of {tournament.title}",
                tournament=tournament,
                place=places.get(entry.number),
                owed=owed.get(entry.number),
            )


def _results(events: list[Event]) -> Iterable[Notice]:
    live = {event.pk: event for event in events if not event.is_imported}
    forecasts = Forecast.objects.filter(event__in=list(live), entry__expert__mail_results=True)
    answered: dict[int, list[Event]] = defaultdict(list)
    for expert_id, event_id in (
        forecasts.values_list("entry__expert", "event").distinct().order_by("event")
    ):
        answered[expert_id].append(live[event_id])
    for expert_id, expert in Expert.objects.in_bulk(list(answered)).items():
        theirs = answered[expert_id]
        subject = (
            f"Result: {theirs[0].title}" if len(theirs) == 1 else f"Results of {len(theirs)} events"
        )
        yield _notice(expert, f"results/{theirs[0].pk}", "results", subject=subject, events=theirs)


def write_reminders() -> None:
    """At most one digest a day for each expert, of what closes soon without their forecast."""
    now = timezone.now()
    key = f"reminder/{now:%Y-%m-%d}"
    soon = Event.objects.open().filter(closes_at__lte=now + REMINDER_HORIZON)
    reminded = Notice.objects.filter(key=key, address=OuterRef("expert__email"))
    unanswered: dict[int, list[Event]] = defaultdict(list)
    for event in (
        soon.filter(tournament__copy_of="").select_related("tournament").order_by("closes_at")
    ):
        entries = event.asked_entries().filter(
            ~Exists(reminded), expert__mail_reminders=True, is_bot=False
        )
        for expert_id in entries.exclude(forecasts__event=event).values_list("expert", flat=True):
            unanswered[expert_id].append(event)
    _post(
        _notice(
            expert, key, "reminder", subject="Events that close soon", events=unanswered[expert_id]
        )
        for expert_id, expert in Expert.objects.in_bulk(list(unanswered)).items()
    )
