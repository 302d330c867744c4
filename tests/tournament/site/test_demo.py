import io

import numpy as np

from forecasting.receipts.verify import verify
from forecasting.units import WORST
from tests.tournament.season import browser_of, text_of, work
from tournament.demo.seeding import prepare_demo
from tournament.forecasts.models import Forecast
from tournament.ledger.export import export
from tournament.prices.live import publish_prices
from tournament.prices.models import PricePoint
from tournament.prices.quotes import quotes_of
from tournament.resolution.models import Settlement
from tournament.standings.leaderboard import Leaderboard
from tournament.tournaments.models import Tournament


def test_the_demo_has_each_kind_of_tournament_and_says_that_it_is_simulated(
    clock, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    prepare_demo()
    clock.shift(60)
    tournaments = {it.slug: it for it in Tournament.objects.all()}
    for tournament in tournaments.values():
        assert verify(io.BytesIO(b"".join(export(tournament)))).draws
        assert "simulated" in text_of(browser_of().get(tournament.get_absolute_url()))
        assert tournament.events.open().exists() != tournament.is_over
    assert (tournaments["harbour-cup"].is_over, tournaments["harbour-pilots"].is_bandit) == (
        True,
        True,
    )
    market = tournaments["harbour-market"]
    quotes = quotes_of(market, market.events.open())
    assert [quote.trend.size > 5 for quote in quotes.values()] == [True] * 6
    assert sum(it.is_blind for it in market.events.open()) == 1
    board = Leaderboard(market)
    losses = sorted(row.mean_loss for row in board.rows(board.order()))
    skipping = np.mean([it.losses[0] for it in Settlement.objects.filter(event__tournament=market)])
    assert losses[len(losses) // 2] < 0.8 * skipping / WORST
    assert "budget committee" in text_of(browser_of().get("/t/harbour-market/e/61/"))
    points = PricePoint.objects.count()
    for _ in range(2):
        work("demo")
        clock.shift(20)
        publish_prices(market)
    assert PricePoint.objects.count() > points


def test_a_real_site_gets_no_simulated_forecasts(start):
    market = start("harbour-market", scoring="average", live_market=True)
    market.event()
    work("demo")
    assert not Forecast.objects.exists()
