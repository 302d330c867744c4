from tests.tournament.roles import ANYONE, Call

CALLS = [
    Call("GET /t/cup/e/1/price/", ANYONE),
    Call("GET /api/v1/tournaments/cup/events/1/history/", ANYONE),
]
