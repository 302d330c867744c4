"""What pages show of a draw."""

from forecasting.receipts.receipt import write_receipt
from tournament.draws.history import inputs_of, load_history
from tournament.draws.models import Draw
from tournament.forecasts.models import Forecast
from tournament.tournaments.models import Tournament


def waiting_reason(tournament: Tournament, number: int) -> str:
    """Why a draw that is due has not been held, if it is the beacon's doing."""
    draw = tournament.draws.filter(number=number, is_held=False).first()
    if draw and draw.awaits_beacon:
        return draw.waiting_reason or f"It waits for round {draw.beacon_round} of the drand beacon."
    return ""


def official_forecast(draw: Draw) -> Forecast | None:
    forecasts = Forecast.objects.revealed().filter(event=draw.event, entry=draw.selected)
    return forecasts.order_by("at", "pk").last()


def receipt_of(draw: Draw) -> bytes:
    """Made on demand: storing each draw's matrix would grow as events squared times experts."""
    tournament = draw.tournament
    inputs, losses = inputs_of(load_history(tournament), tournament, draw.event)
    return write_receipt(inputs, losses, draw.secret, draw.beacon, draw.outcome)
