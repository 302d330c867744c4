"""What the front page shows a reader who takes part in something."""

from collections.abc import Collection
from datetime import timedelta
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import Count, Exists
from django.utils import timezone

from forecasting.bankrolls import START_POINTS
from tournament.entries.models import Entry
from tournament.events.status import Status
from tournament.experts.models import Expert
from tournament.inbox.drift import drifted_events
from tournament.inbox.updates import Inbox, asks_any, forecasts_by
from tournament.pages.events.listing import Listed, listed, with_tournaments
from tournament.pages.inbox.parts import list_context
from tournament.pages.standings.columns import MEASURES
from tournament.standings.leaderboard import Standing, leaderboard_of
from tournament.standings.track_record import gains_of

_SOON = timedelta(days=7)
_ROWS = 6
_UNREAD = 5
_DRIFTED = 3
_OWN_TOURNAMENTS = 6
_TREND_POINTS = 40


class Progress(NamedTuple):
    entry: Entry
    standing: Standing | None
    placed: int
    measure: str
    figure: str
    """The title of what decides the places, and the entry's own."""
    trend: list[float]
    """Where bankrolls decide: the bankroll after each of the latest events, in starting ones."""
    gains: dict[int, float]
    unanswered: int


def own_context(expert: Expert) -> dict[str, Any]:
    inbox = Inbox.of(expert)
    context = list_context(inbox, _UNREAD)
    if not (entries := inbox.entries.values()):
        return context
    asked = with_tournaments().open().filter(asks_any(entries))
    is_answered = Exists(forecasts_by(expert))
    unanswered = dict(asked.filter(~is_answered).values_list("tournament").annotate(Count("pk")))
    closing = asked.filter(closes_at__lte=timezone.now() + _SOON)
    progress = {
        entry.tournament_id: _progress(entry, unanswered.get(entry.tournament_id, 0))
        for entry in _latest(entries)
    }
    resolved = with_tournaments().with_status(Status.RESOLVED)
    resolved = resolved.filter(is_answered, tournament__in=progress).order_by("-known_at", "-pk")
    return context | {
        "is_own": True,
        "closing": listed(expert, list(closing.order_by("closes_at", "pk")[:_ROWS])),
        "closing_count": closing.count(),
        "unanswered": sum(unanswered.values()),
        "drifted": _drifted(expert, entries),
        "progress": progress.values(),
        "resolved": [
            (row, progress[row.event.tournament_id].gains.get(row.event.number))
            for row in listed(expert, list(resolved[:_ROWS]))
        ],
    }


def _latest(entries: Collection[Entry]) -> list[Entry]:
    """Those of running tournaments first."""
    admitted = [entry for entry in entries if not entry.is_waiting]
    now = timezone.now()
    admitted.sort(key=lambda it: (it.tournament.finalised_at or now, it.pk), reverse=True)
    return admitted[:_OWN_TOURNAMENTS]


def _drifted(expert: Expert, entries: Collection[Entry]) -> list[Listed]:
    farthest = drifted_events(expert, entries)[:_DRIFTED]
    events = with_tournaments().in_bulk(farthest)
    return [row for row in listed(expert, [events[pk] for pk in farthest]) if row.quote]


def _progress(entry: Entry, unanswered: int) -> Progress:
    gains = gains_of(entry)
    bankrolls = [
        points / START_POINTS for points in accumulate(gains.values(), initial=START_POINTS)
    ]
    board = leaderboard_of(entry.tournament)
    standing, column = board.row(entry.number), MEASURES[board.measure]
    figure = column.text(standing) if standing else "–"
    trend = bankrolls[-_TREND_POINTS:] if board.measure == "bankroll" else []
    measure = str(column.title)
    return Progress(entry, standing, board.placed, measure, figure, trend, gains, unanswered)
