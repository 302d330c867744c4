from tests.tournament.events.access import FORM
from tests.tournament.roles import EXPERTS, ORGANISERS, SIGNED_IN, Call
from tests.tournament.season import account
from tests.tournament.world import SOON
from tournament.events.suggestions import suggest
from tournament.tournaments.settings import change_settings

API = "/api/v1/tournaments/cup/suggestions/"


def suggested(world):
    change_settings(world.tournament, {"takes_suggestions": True})
    return {"pk": suggest(world.tournament, account("bo"), title="Snow?", criteria="").pk}


CALLS = [
    Call("GET /t/cup/suggestions/", SIGNED_IN),
    Call(f"GET {API}", SIGNED_IN),
    Call("POST /t/cup/suggestions/", EXPERTS, {"title": "Hail?"}, suggested),
    Call(f"POST {API}", EXPERTS, {"title": "Hail?"}, suggested),
    Call("GET /t/cup/suggestions/{pk}/accept/", ORGANISERS, given=suggested),
    Call("GET /t/cup/suggestions/{pk}/decline/", ORGANISERS, given=suggested),
    Call("POST /t/cup/suggestions/{pk}/accept/", ORGANISERS, FORM, suggested),
    Call("POST /t/cup/suggestions/{pk}/decline/", ORGANISERS, given=suggested),
    Call(f"POST {API}{{pk}}/accept/", ORGANISERS, {"closes_at": f"{SOON}:00Z"}, suggested),
    Call(f"POST {API}{{pk}}/decline/", ORGANISERS, {}, suggested),
]
