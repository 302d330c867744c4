from tournament.celery import sweep
from tournament.experts.demo import demo_logins
from tournament.tournaments.models import Tournament


@sweep(15)
def move_demo_prices() -> None:
    if demo_logins():
        from tournament.demo.market import MARKET, keep_trading  # a real site never loads it

        for market in Tournament.objects.filter(slug=MARKET, finalised_at=None):
            keep_trading(market)
