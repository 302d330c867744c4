"""What the public may read of the draws."""

from django.db.models import QuerySet

from forecasting.receipts.receipt import write_receipt
from tournament.draws.history import inputs_of, load_history
from tournament.draws.models import Draw
from tournament.events.models import Forecast, Tournament
from tournament.events.visibility import visible_forecasts


def public_draws(tournament: Tournament) -> QuerySet[Draw]:
    return tournament.draws.filter(is_public=True)


def waiting_reason(tournament: Tournament, number: int) -> str:
    """Why a draw that is due has not been held, if it is the beacon's doing."""
    draw = tournament.draws.filter(number=number, is_held=False).first()
    if draw and draw.awaits_beacon:
        return draw.waiting_reason or f"It waits for round {draw.beacon_round} of the drand beacon."
    return ""


def official_forecast(draw: Draw) -> Forecast | None:
    forecasts = visible_forecasts(None).filter(event=draw.event, entry=draw.selected)
    return forecasts.order_by("at", "pk").last()


def receipt_of(draw: Draw) -> bytes:
    """Made on demand: storing each draw's matrix would grow as events squared times experts."""
    tournament = draw.tournament
    inputs, losses = inputs_of(load_history(tournament), tournament, draw.event)
    return write_receipt(inputs, losses, draw.secret, draw.beacon, draw.outcome)
