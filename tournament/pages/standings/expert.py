"""One expert's record in a tournament."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from forecasting.report.sentences import span
from tournament.events.models import LONG_TEXTS
from tournament.forecasts.models import Forecast
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.report.card import card_part
from tournament.pages.standings.charts import expert_charts
from tournament.pages.standings.columns import odds_words, shows_odds
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.track_record import track_record_of
from tournament.visibility import require_shown


@tournament_page
@heavy
def show(visit: Visit, number: int) -> HttpResponse:
    tournament, board = visit.tournament, leaderboard_of(visit.tournament)
    require_shown(visit.role, number)
    entry, standing = get_object_or_404(tournament.entries, number=number), board.row(number)
    if standing is None:
        raise Http404
    record = track_record_of(entry)
    closed = tournament.events.asking(entry).filter(is_unsealed=True)
    listed = closed.defer(*LONG_TEXTS).order_by("-closes_at", "-number")
    page = page_of(visit.request, listed, 25)
    latest = Forecast.objects.unsealed().filter(entry=entry).latest_of(page)
    return visit.render(
        "standings/expert.html",
        entry=entry,
        board=board,
        standing=standing,
        exclusion_reason=entry.shown_exclusion_reason,
        interval=span(standing.skill_interval),
        why_not=board.why_not(number),
        odds=odds_words(standing)
        if shows_odds(tournament.terms) and standing.odds is not None
        else "",
        card=card_part(visit.request, entry.name, [entry], visit.request.path),
        record=record,
        charts=expert_charts(record, dict(closed.values_list("number", "title")), board.measure),
        page=page,
        rows=[
            (it, latest.get(it.pk), record.losses.get(it.number), record.gains.get(it.number))
            for it in page
        ],
    )
