"""A tournament's rules."""

from django.http import HttpResponse

from forecasting.prizes import split_luck
from tournament.pages.access import Visit, tournament_page


@tournament_page
def rules(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    experts = tournament.entries.not_excluded().count()
    events = tournament.events.published().count()
    return visit.render(
        "terms/rules.html",
        rule=tournament.terms.draw_rule("round", roster=experts),
        luck=split_luck(events, experts),
    )
