from tests.tournament.roles import ANYONE, EXPERTS, ORGANISERS, OUTSIDER, SIGNED_IN, STRANGER, Call
from tests.tournament.season import account
from tournament.entries.admission import invite
from tournament.entries.organisers import add_organiser

NEWCOMERS = SIGNED_IN - EXPERTS


def with_invite(world):
    invite(world.tournament, ["outsider@example.org"])
    return world.tournament.invites.values("id", "code").get()


def with_request(world):
    return {"id": world.tournament.join_requests.create(expert=account("di")).pk}


def with_second_organiser(world):
    add_organiser(world.tournament, "bo@example.org")


CALLS = [
    Call("GET /join/{join_code}/", ANYONE),
    Call("GET /api/v1/tournaments/cup/entries/", ANYONE),
    Call("GET /t/cup/join/", SIGNED_IN),
    Call("GET /t/cup/manage/people/", ORGANISERS),
    Call("GET /t/cup/manage/people/1/exclude/", ORGANISERS),
    Call("GET /api/v1/tournaments/cup/invites/", ORGANISERS),
    Call("GET /api/v1/tournaments/cup/requests/", ORGANISERS),
    Call("GET /api/v1/tournaments/cup/organisers/", ORGANISERS),
    Call("POST /t/cup/join/", NEWCOMERS, ignored=EXPERTS),
    Call("POST /join/{join_code}/", NEWCOMERS, ignored=EXPERTS | {STRANGER}),
    Call("POST /invite/{code}/", {OUTSIDER}, given=with_invite, ignored=EXPERTS | {STRANGER}),
    Call("POST /api/v1/tournaments/cup/entries/", NEWCOMERS, {}, ignored=EXPERTS),
    Call("POST /t/cup/manage/people/invite/", ORGANISERS, {"emails": "di@example.org"}),
    Call("POST /t/cup/manage/people/link/", ORGANISERS),
    Call("POST /t/cup/manage/people/invites/{id}/", ORGANISERS, given=with_invite),
    Call("POST /t/cup/manage/people/requests/{id}/", ORGANISERS, {"approve": ""}, with_request),
    Call("POST /t/cup/manage/people/organisers/", ORGANISERS, {"email": "bo@example.org"}),
    Call("POST /t/cup/manage/people/organisers/{bo_id}/", ORGANISERS, given=with_second_organiser),
    Call("POST /t/cup/manage/people/1/exclude/", ORGANISERS, {"reason": "Two accounts."}),
    Call(
        "POST /api/v1/tournaments/cup/entries/1/exclusion/", ORGANISERS, {"reason": "Two accounts."}
    ),
    Call("POST /api/v1/tournaments/cup/invites/", ORGANISERS, {"emails": ["di@example.org"]}),
    Call(
        "POST /api/v1/tournaments/cup/requests/{id}/", ORGANISERS, {"approve": True}, with_request
    ),
    Call("POST /api/v1/tournaments/cup/organisers/", ORGANISERS, {"email": "bo@example.org"}),
    Call(
        "DELETE /api/v1/tournaments/cup/organisers/{bo_id}/",
        ORGANISERS,
        given=with_second_organiser,
    ),
]
