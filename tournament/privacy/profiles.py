"""An expert's record across the tournaments that a reader may see."""

from typing import NamedTuple

from django.db.models import Q

from tournament import visibility
from tournament.entries.models import Entry
from tournament.experts.models import Expert, Viewer
from tournament.standings.leaderboard import Standing, leaderboard_of
from tournament.standings.payouts import earnings_of

MOST_ENTRIES = 200
PLACINGS_PER_PAGE = 8
"""Each needs its tournament's leaderboard."""


class Profile(NamedTuple):
    expert: Expert
    entries: list[Entry]
    """The newest first."""


class Placing(NamedTuple):
    entry: Entry
    standing: Standing
    ranked: int
    earnings: int


def profile_of(viewer: Viewer, expert_id: int, via: str = "") -> Profile:
    """Raises DoesNotExist where the reader may see nothing, so that accounts cannot be listed.

    An unlisted tournament shows only to its members, and to whoever names it in `via`.
    """
    named = visibility.visible_tournaments(viewer).filter(slug=via)
    seen = Q(tournament__in=visibility.listed_tournaments(viewer)) | Q(tournament__in=named)
    theirs = Entry.objects.listed().filter(seen, expert=expert_id).select_related("tournament")
    entries = [it for it in theirs.order_by("-pk")[:MOST_ENTRIES] if _is_shown(viewer, it)]
    if not entries and viewer.pk != expert_id:
        raise Expert.DoesNotExist
    return Profile(Expert.objects.get(pk=expert_id), entries)


def _is_shown(viewer: Viewer, entry: Entry) -> bool:
    shown = visibility.shown_entries(viewer, entry.tournament)
    return shown is None or entry.number in shown


def placings_of(entries: list[Entry]) -> list[Placing]:
    return [
        Placing(entry, standing, board.ranked, earnings_of(entry))
        for entry in entries
        if (standing := (board := leaderboard_of(entry.tournament)).row(entry.number))
    ]
