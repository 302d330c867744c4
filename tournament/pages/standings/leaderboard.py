"""The leaderboard's pages."""

from typing import Any, cast

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.clickjacking import xframe_options_exempt

from forecasting.errors import InvalidInput
from forecasting.report.results import LEAST_POOL
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.pages.caching import same_for_strangers, wording
from tournament.pages.parameters import FILTERS, as_query, chosen_filters, takes
from tournament.pages.standings.columns import MEASURES, columns_of, lines_of
from tournament.pages.transfer.downloads import accepts_token, csv_download, has_limited_token
from tournament.standings.choosing import chosen_board, span_of
from tournament.standings.leaderboard import Leaderboard, Sort, Span, leaderboard_of
from tournament.standings.teams import teams_of
from tournament.tournaments.remembering import remembered
from tournament.transfer.csv_tables import leaderboard_rows
from tournament.visibility import (
    Role,
    find_field,
    require_table,
    shown_entries,
    visible_fields,
    visible_tournaments,
)

_EMBEDDED_ROWS = 20
_SPAN = ("tag", "since", "until")

_BY_KIND = [
    (None, gettext_lazy("Everyone")),
    ("people", gettext_lazy("People")),
    ("bots", gettext_lazy("Bots")),
]


def _is_filtered(visit: Visit, *also: str) -> bool:
    named = visit.request.GET.keys() & {*_SPAN, "value", *also}
    return any(query(visit.request, name) for name in named)


def _span(visit: Visit) -> tuple[Span, str]:
    """And what was wrong with it, in which case it is the whole tournament."""
    try:
        return span_of(*(query(visit.request, name) for name in _SPAN)), ""
    except InvalidInput as error:
        return Span(), str(error)


def asked_board(request: HttpRequest, role: Role, span: Span) -> Leaderboard:
    value = query(request, "value")
    field = find_field(role, query(request, "field")) if value else None
    return chosen_board(role.tournament, span, field, value, query(request, "who"))


def _shared_context(visit: Visit) -> dict[str, Any]:
    board, fields = leaderboard_of(visit.tournament), visible_fields(visit.role)
    is_mixed = board.bots() and board.bots(are=False)
    return {
        "tags": board.tags,
        "fields": fields,
        "kinds": _BY_KIND if is_mixed else [(None, gettext("Experts"))] * bool(fields),
        "chosen_who": query(visit.request, "who") or None,
        "is_filtered": _is_filtered(visit, "who"),
        "has_form_filter": _is_filtered(visit),
    }


def _standings_html(visit: Visit, shown: set[int] | None) -> str:
    request, tournament = visit.request, visit.tournament
    span, problem = _span(visit)
    board = asked_board(request, visit.role, span)
    columns, asked = columns_of(board), query(request, "sort")
    # Sorting by the deciding figure alone would put entries with no place among the others.
    sorts = {column.key for column in columns if column.sorts} - {board.measure}
    sort = cast(Sort, asked if asked in sorts else "place")
    page = page_of(request, board.order(query(request, "q"), sort, shown))
    context = _shared_context(visit) | {
        "tournament": tournament,
        "terms": tournament.terms,
        "is_organiser": visit.is_organiser,
        "board": board,
        "filters": as_query(chosen_filters(request)),
        "problem": problem,
        "hides_rows": shown is not None,
        "sort": board.measure if sort == "place" else sort,
        "columns": columns,
        "keys": [column.key for column in columns],
        "page": page,
        "lines": lines_of(board, list(page), columns),
    }
    return render_to_string("standings/standings.html", context, request)


def _page(visit: Visit) -> HttpResponse:
    """The busiest page. All but the reader's own line is rendered once for each revision."""
    tournament, shown = visit.tournament, visit.role.shown_entries
    key = (
        "standings",
        visit.request.build_absolute_uri(),
        wording(),
        visit.is_organiser,
        None if shown is None else frozenset(shown),
    )
    html = remembered(tournament, key, lambda: _standings_html(visit, shown))
    board = leaderboard_of(tournament)
    own = board.row(visit.entry.number) if visit.entry else None
    why_not = board.why_not(own.entry) if own and own.why_not == "too_few" else ""
    return visit.render(
        "standings/leaderboard.html",
        standings=mark_safe(html),
        board=board,
        own=own,
        measure=MEASURES[board.measure].title,
        own_figure=MEASURES[board.measure].text(own) if own else "",
        why_not=why_not,
    )


@tournament_page
def show(visit: Visit) -> HttpResponse:
    if _is_filtered(visit, "who"):
        return heavy(_page)(visit)
    return same_for_strangers(visit, lambda: _page(visit))


@takes(*FILTERS)
@accepts_token
@tournament_page
@heavy
def download(visit: Visit) -> StreamingHttpResponse:
    request = visit.request
    role = Role(AnonymousUser(), visit.tournament) if has_limited_token(request) else visit.role
    require_table(role, "leaderboard")
    span = span_of(*(query(request, name) for name in _SPAN))
    return csv_download(visit, "leaderboard", leaderboard_rows(asked_board(request, role, span)))


@tournament_page
@heavy
def teams(visit: Visit) -> HttpResponse:
    tournament, (span, problem) = visit.tournament, _span(visit)
    context = _shared_context(visit) | {"view": "teams", "problem": problem}
    if context["fields"]:
        field = find_field(visit.role, query(visit.request, "field"))
        board, hides_rows = (
            leaderboard_of(tournament).over(span),
            visit.role.shown_entries is not None,
        )
        context |= {
            "field": field,
            "page": page_of(visit.request, teams_of(board, field, hides_rows=hides_rows)),
            "column": MEASURES[board.measure],
            "smallest": LEAST_POOL if hides_rows else None,
        }
    return visit.render("standings/teams.html", 200, **context)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]
def embedded(request: HttpRequest, slug: str) -> HttpResponse:
    """Another site may frame this, so it shows what a stranger sees, whoever looks."""
    tournament = get_object_or_404(visible_tournaments(AnonymousUser()), slug=slug)
    board = leaderboard_of(tournament)
    first = board.order(shown=shown_entries(AnonymousUser(), tournament))[:_EMBEDDED_ROWS]
    columns = [column._replace(sorts=False) for column in columns_of(board)]
    context = {
        "tournament": tournament,
        "columns": columns,
        "board": board,
        "lines": lines_of(board, first, columns),
    }
    return render(request, "standings/embed.html", context)
