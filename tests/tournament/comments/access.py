from tests.tournament.roles import ANYONE, MEMBERS, ORGANISERS, Call
from tests.tournament.season import account
from tournament.comments.posting import comment


def with_comment(world):
    return {"comment": comment(world.events["resolved"], account("bo"), "Well.").pk}


CALLS = [
    Call("GET /api/v1/tournaments/cup/events/{resolved}/comments/", ANYONE),
    Call("POST /t/cup/e/{resolved}/comments/", MEMBERS, {"text": "Well."}),
    Call("POST /t/cup/e/{resolved}/comments/{comment}/", ORGANISERS, {"hide": ""}, with_comment),
    Call("POST /api/v1/tournaments/cup/events/{resolved}/comments/", MEMBERS, {"text": "Well."}),
    Call(
        "PATCH /api/v1/tournaments/cup/events/{resolved}/comments/{comment}/",
        ORGANISERS,
        {"is_hidden": True},
        with_comment,
    ),
]
