from tests.tournament.roles import ANYONE, EXPERTS, MEMBERS, ORGANISERS, Call
from tests.tournament.season import account
from tournament.comments.posting import comment

API = "/api/v1/tournaments/cup/events/{resolved}/comments/"
PAGE = "/t/cup/e/{resolved}/comments/"


def with_comment(world):
    return {"comment": comment(world.events["resolved"], account("ann"), "Well.").pk}


CALLS = [
    Call(f"GET {API}", ANYONE),
    Call(f"POST {API}", MEMBERS, {"text": "Well."}),
    Call(f"POST {API}", ORGANISERS, {"text": "Well.", "kind": "clarification"}),
    Call(f"PATCH {API}{{comment}}/", ORGANISERS, {"is_hidden": True}, with_comment),
    Call(f"PATCH {API}{{comment}}/", EXPERTS, {"text": "No."}, with_comment),
    Call(f"DELETE {API}{{comment}}/", EXPERTS, None, with_comment),
    Call(f"POST {PAGE}", MEMBERS, {"text": "Well."}),
    Call(f"GET {PAGE}{{comment}}/", ANYONE, None, with_comment),
    Call(f"POST {PAGE}{{comment}}/", EXPERTS, {"text": "No."}, with_comment),
    Call(f"POST {PAGE}{{comment}}/delete/", EXPERTS, None, with_comment),
    Call(f"POST {PAGE}{{comment}}/hide/", ORGANISERS, {"hide": ""}, with_comment),
]
