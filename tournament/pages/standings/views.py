"""The leaderboard, the regret dashboard and each expert's page."""

from functools import lru_cache
from typing import Any

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.clickjacking import xframe_options_exempt

from forecasting.selection import Truthfulness
from tournament.forecasts.models import Forecast
from tournament.lab.comparisons import comparisons_of
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.pages.caching import same_for_strangers
from tournament.pages.formatting import loss, percent
from tournament.pages.standings import charts
from tournament.standings.leaderboard import Standing, current_estimates, leaderboard_of
from tournament.standings.track_record import track_record_of
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_tournaments

_EMBEDDED_ROWS = 20


def _row(base: str, row: Standing) -> str:
    badges = (
        '<span class="badge">bot</span>' * row.is_bot
        + '<span class="badge">cannot win</span>' * (not row.is_eligible)
    )
    span = "–".join(f"{end:,}" for end in sorted(set(row.rank_range or ()))) or "–"
    odds = percent(row.odds, 2, aligned=True)
    points = round((row.odds_error or 0) * 100, 2)
    error = f' <small class="wide">±{points:.2f}</small>' if points else ""
    return (
        f'<tr><td class="rank">{row.rank or "–"}</td>'
        f'<th scope="row"><a href="{base}experts/{row.entry}/">{escape(row.name)}</a> {badges}</th>'
        f'<td class="n">{loss(row.mean_loss)}</td><td class="n wide">{span}</td>'
        f'<td class="n">{row.answered:,}</td><td class="n">{row.selected:,}</td>'
        f'<td class="n">{escape(odds)}{error}</td></tr>'
    )


@lru_cache(128)
def _table_body(tournament: Tournament, edition: str, numbers: tuple[int, ...]) -> SafeString:
    """The busiest page's rows, the same for every reader. A template takes ten times as long."""
    rows = leaderboard_of(tournament).rows(numbers)
    return mark_safe("".join(_row(tournament.get_absolute_url(), row) for row in rows))


@tournament_page
@same_for_strangers
def leaderboard(visit: Visit) -> HttpResponse:
    tournament, board = visit.tournament, leaderboard_of(visit.tournament)
    page = page_of(visit.request, board.order(query(visit.request, "q")))
    body = _table_body(tournament, tournament.edition, tuple(map(int, page.object_list)))
    own = board.rows([visit.entry.number])[0] if visit.entry else None
    return visit.render(
        "standings/leaderboard.html", page=page, body=body, estimates=board.estimates, own=own
    )


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]
def embedded(request: HttpRequest, slug: str) -> HttpResponse:
    """Another site may frame this, so it shows what a stranger sees, whoever looks."""
    tournament = get_object_or_404(visible_tournaments(AnonymousUser()), slug=slug)
    first = leaderboard_of(tournament).order()[:_EMBEDDED_ROWS]
    body = _table_body(tournament, tournament.edition, tuple(first.tolist()))
    return render(
        request,
        "standings/embed.html",
        {"tournament": tournament, "terms": tournament.terms, "body": body},
    )


@tournament_page
def regret(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    estimates = current_estimates(tournament, "regret", "edge", "losses_hash", "tournament")
    is_exact = tournament.terms.rule_class.truthfulness is Truthfulness.EXACT
    name = "Belief regret" if is_exact else "Regret"
    context: dict[str, Any] = {}
    if estimates and (figures := estimates.regret):
        context = {
            "chart": charts.regret_over_time(figures, name),
            "now": {curve: values[-1] for curve, values in figures["curves"].items()},
            "rounds": figures["rounds"][-1],
            "best": tournament.entries.filter(number=figures["best_entry"] or 0).first(),
            "other_rules": comparisons_of(estimates),
        }
    return visit.render("standings/regret.html", name=name, estimates=estimates, **context)


@tournament_page
def expert(visit: Visit, number: int) -> HttpResponse:
    tournament = visit.tournament
    entry = get_object_or_404(tournament.entries, number=number)
    if entry.number > tournament.entry_count:  # joined a moment ago
        raise Http404
    record = track_record_of(entry)
    forecasts = Forecast.objects.revealed().filter(entry=entry)
    answered = tournament.events.filter(pk__in=forecasts.values("event")).order_by(
        "-closes_at", "-number"
    )
    page = page_of(visit.request, answered, 25)
    latest = forecasts.latest_of(page)
    return visit.render(
        "standings/expert.html",
        entry=entry,
        standing=leaderboard_of(tournament).rows([number])[0],
        record=record,
        charts=charts.expert_charts(record),
        page=page,
        rows=[(event, latest[event.pk], record.losses.get(event.number)) for event in page],
    )
