from tests.tournament.roles import ANYONE, ORGANISERS, Call

NEXT = {"slug": "cup-2", "title": "The next cup", "series_title": "Cups"}

CALLS = [
    Call("GET /t/cup/series/", ANYONE),
    Call("GET /api/v1/tournaments/cup/series/", ANYONE),
    Call("GET /t/cup/manage/next-season/", ORGANISERS),
    Call("POST /t/cup/manage/next-season/", ORGANISERS, NEXT),
    Call("POST /api/v1/tournaments/cup/next-season/", ORGANISERS, NEXT),
]
