from tests.tournament.roles import ANYONE, ORGANISERS, Call

CALLS = [
    Call("GET /", ANYONE),
    Call("GET /t/cup/", ANYONE),
    Call("GET /t/cup/e/{resolved}/", ANYONE),
    Call("GET /t/cup/e/{open}/", ANYONE),
    Call("GET /api/v1/schema/", ANYONE),
    Call("GET /api/v1/docs/", ANYONE),
    Call("GET /t/cup/e/{draft}/", ORGANISERS),
]
