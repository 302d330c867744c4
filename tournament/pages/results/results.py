"""Who won, and who is owed what."""

from typing import Any

from django.http import HttpResponse

from forecasting.prizes import split_draws, split_luck
from forecasting.receipts.records import FINAL
from tournament.draws.reading import waiting_reason
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.draws.draw import ranking_rows
from tournament.standings.payouts import payouts_of

_SHOWN_PLACES = 5


@tournament_page
def results(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    final, payouts = tournament.draws.public().filter(number=FINAL).first(), payouts_of(tournament)
    context: dict[str, Any] = {"waiting": waiting_reason(tournament, FINAL)}
    if final:
        size = final.lottery_count, final.pool_size
        context = {
            "places": ranking_rows(final, 0, _SHOWN_PLACES),
            "draws": split_draws(*size),
            "luck": split_luck(*size),
        }
    page = page_of(visit.request, payouts.lines)
    return visit.render("results/results.html", draw=final, payouts=payouts, page=page, **context)
