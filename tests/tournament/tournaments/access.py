from tests.tournament.roles import ANYONE, FOUNDERS, ORGANISERS, SIGNED_IN, Call
from tests.tournament.world import World
from tournament.forecasts.models import Forecast


def nobody_has_forecast(world):
    Forecast.objects.all().delete()


CALLS = [
    Call("GET /t/cup/manage/activity/", ORGANISERS),
    Call("GET /t/cup/manage/delete/", ORGANISERS),
    Call("POST /t/cup/manage/delete/", ORGANISERS, given=nobody_has_forecast),
    Call("DELETE /api/v1/tournaments/cup/", ORGANISERS, given=nobody_has_forecast),
    Call("GET /api/v1/tournaments/", ANYONE),
    Call("GET /api/v1/tournaments/cup/", ANYONE),
    Call("GET /api/v1/me/", SIGNED_IN),
    Call("GET /t/cup/manage/", ORGANISERS),
    Call("POST /api/v1/tournaments/", FOUNDERS, {"slug": "new", "title": "New"}),
    Call("PATCH /api/v1/tournaments/cup/", ORGANISERS, {"title": "New"}),
    Call("POST /api/v1/tournaments/cup/finalise/", ORGANISERS, given=World.settle_all),
]
