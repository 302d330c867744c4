from tests.tournament.roles import ANYONE, LIMITED, ORGANISERS, Call
from tests.tournament.world import SOON

FORM = {"title": "New", "kind": "binary", "closes_at": SOON, "due_at": SOON, "zone": "UTC"}


CALLS = [
    Call("GET /api/v1/tournaments/cup/events/", ANYONE),
    Call("GET /api/v1/tournaments/cup/events/{open}/", ANYONE),
    Call("GET /api/v1/tournaments/cup/events/{draft}/", ORGANISERS | {LIMITED}),
    Call("GET /t/cup/manage/events/new/", ORGANISERS),
    Call("GET /t/cup/e/{open}/edit/", ORGANISERS),
    Call("POST /t/cup/manage/events/new/", ORGANISERS, FORM),
    Call("POST /t/cup/e/{draft}/edit/", ORGANISERS, FORM),
    Call("POST /t/cup/e/{draft}/delete/", ORGANISERS),
    Call(
        "POST /api/v1/tournaments/cup/events/",
        ORGANISERS,
        {"title": "New", "closes_at": f"{SOON}:00Z"},
    ),
    Call("PATCH /api/v1/tournaments/cup/events/{draft}/", ORGANISERS, {"title": "New"}),
    Call("DELETE /api/v1/tournaments/cup/events/{draft}/", ORGANISERS),
]
