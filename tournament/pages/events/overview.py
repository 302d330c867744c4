"""A tournament's front page."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Max
from django.http import HttpResponse

from forecasting.questions import KINDS
from tournament.events.models import LONG_TEXTS
from tournament.events.status import Status
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.pages.events.listing import awaiting, listed, sorted_by, sorts_for
from tournament.pages.inbox.parts import marks_on
from tournament.pages.standings.columns import MEASURES
from tournament.standings.leaderboard import leaderboard_of
from tournament.visibility import shown_entries, visible_events

_EVENTS_PER_PAGE = 30
_LEADERS = 5


@tournament_page
def overview(visit: Visit) -> HttpResponse:
    request, tournament, entry = visit.request, visit.tournament, visit.entry
    filters = {name: query(request, name) for name in ("status", "kind", "tag")}
    events = visible_events(visit.reader, tournament).matching(query(request, "q"), **filters)
    sorts = sorts_for(tournament, entry)
    sort = query(request, "sort") if query(request, "sort") in sorts else ""
    page = page_of(request, sorted_by(sort, events, entry).defer(*LONG_TEXTS), _EVENTS_PER_PAGE)
    return visit.render(
        "events/overview.html",
        page=page,
        rows=listed(visit.reader, page, marks_on(visit, page)),
        sort=sort,
        sorts=sorts,
        is_filtered=any(filters.values()) or bool(query(request, "q")),
        statuses=[status for status in Status if status is not Status.DRAFT or visit.is_organiser],
        kinds={name: kind.label for name, kind in KINDS.items()},
        unanswered=tournament.events.filter(awaiting(entry)).count() if entry else 0,
        last=tournament.events.published().aggregate(due=Max("due_at")),
        **_leaders(visit),
    )


def _leaders(visit: Visit) -> dict[str, Any]:
    board = leaderboard_of(visit.tournament)
    shown = shown_entries(AnonymousUser(), visit.tournament)
    leaders = [row for row in board.rows(board.order(shown=shown)[:_LEADERS]) if row.place]
    column = MEASURES[board.measure]
    return {
        "leaders": [(row, column.text(row)) for row in leaders],
        "measure": board.measure,
        "expert_count": len(board.order()),
    }
