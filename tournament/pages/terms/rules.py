"""A tournament's rules, with enough to work out each loss and each payment."""

from django.http import HttpResponse

from forecasting.language import numerals
from forecasting.prizes import split_luck
from forecasting.publishing import BATCH, QUORUM
from forecasting.rule_words import in_words
from forecasting.units import CERTAIN, loss_matrix
from tournament.pages.access import Visit, tournament_page
from tournament.tournaments.stated_terms import uses_beacon_by_default

_EXAMPLE = loss_matrix([[0.04, 0.36]])


def _blind_example(share: int) -> dict[str, float]:
    """60% stands at the reveal and for 3 of the 8 days after it, and then 90%."""
    blind = share / 100
    return {"blind": blind, "rest": 1 - blind, "loss": blind * 0.16 + (1 - blind) * 0.53 / 8}


@tournament_page
def rules(visit: Visit) -> HttpResponse:
    tournament, terms = visit.tournament, visit.tournament.terms
    experts = tournament.entries.not_excluded().count()
    published = tournament.events.published()
    events = published.count()
    return visit.render(
        "terms/rules.html",
        rule=terms.draw_rule("round", line_up=experts),
        final_rule=terms.draw_rule("final", line_up=experts),
        round_words=in_words(terms.rule_class),
        final_words=in_words(terms.final_rule_class),
        events=events,
        stake=numerals(f"{terms.market.stake / CERTAIN:g}"),
        example=terms.market.bankrolls(_EXAMPLE).points.round(1).tolist(),
        quorum=QUORUM,
        batch=BATCH,
        blind_example=_blind_example(terms.blind_share),
        luck=split_luck(events, experts),
        has_grids=published.filter(question_json__contains='"grid":true').exists(),
        ended_in_version_1=tournament.is_over and tournament.ledger_version == 1,
        beacon_is_usual=uses_beacon_by_default(terms),
    )
