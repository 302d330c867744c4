from tests.tournament.roles import ANYONE, Call

CALLS = [
    Call("GET /honesty/", ANYONE),
    Call("GET /advice/", ANYONE),
    Call("GET /t/cup/honesty/", ANYONE),
    Call("GET /api/v1/advice/?experts=3&events=3", ANYONE),
]
