from tests.tournament.roles import ANYONE, EXPERTS, ORGANISERS, OUTSIDER, SIGNED_IN, STRANGER, Call
from tests.tournament.season import account
from tournament.entries.applicants import answer_requests
from tournament.entries.entering import add_entries, remove
from tournament.entries.fields import define_field
from tournament.entries.invites import invite
from tournament.entries.models import Entry
from tournament.entries.organisers import add_organiser
from tournament.ledger.writing import writing

NEWCOMERS = SIGNED_IN - EXPERTS
PEOPLE = "/t/cup/manage/people/"
API = "/api/v1/tournaments/cup/"


def with_invite(world):
    invite(world.tournament, ["outsider@example.org"])
    return world.tournament.invites.values("id", "code").get()


def with_removed(world):
    remove(world.tournament, world.tournament.entries.get(name="Cy").number, "Left the firm.")
    return {"id": world.tournament.entries.get(name="Cy").number}


def with_row(world):
    invite(world.tournament, [world.tournament.entries.get(number=1).address])


def with_imported(world):
    with writing(world.tournament) as ledger:
        entry = Entry(name="A. N.")
        add_entries(ledger, [entry])
    return {"id": entry.number}


def with_request(world):
    return {"id": world.tournament.join_requests.create(expert=account("di")).pk}


def with_declined(world):
    declined = with_request(world)
    answer_requests(world.tournament, [declined["id"]], approve=False)
    return declined


def with_second_organiser(world):
    add_organiser(world.tournament, "bo@example.org")


def with_field(world):
    return {"id": define_field(world.tournament, "Team").pk}


CALLS = [
    Call("GET /join/{join_code}/", ANYONE),
    Call("GET /t/cup/join/", ANYONE),
    Call("POST /t/cup/join/", NEWCOMERS, ignored=EXPERTS | {STRANGER}),
    Call("POST /join/{join_code}/", NEWCOMERS, ignored=EXPERTS | {STRANGER}),
    Call("POST /invite/{code}/", {OUTSIDER}, given=with_invite, ignored=EXPERTS | {STRANGER}),
    Call(f"GET {PEOPLE}", ORGANISERS),
    Call(f"POST {PEOPLE}invite/", ORGANISERS, {"emails": "di@example.org"}),
    Call(f"POST {PEOPLE}link/", ORGANISERS),
    Call(f"GET {PEOPLE}pairs/", ORGANISERS),
    Call(f"GET {API}pairs/", ORGANISERS),
    Call(
        f"POST {PEOPLE}pairs/match/",
        ORGANISERS,
        lambda it, _: {"pair": f"{it['id']}:1"},
        with_invite,
    ),
    Call(
        f"POST {API}entries/1/roster/", ORGANISERS, lambda it, _: {"invite": it["id"]}, with_invite
    ),
    Call(f"POST {PEOPLE}1/unmatch/", ORGANISERS, given=with_row),
    Call(f"DELETE {API}entries/1/roster/", ORGANISERS, given=with_row),
    Call(f"POST {PEOPLE}{{id}}/merge/?into=1", ORGANISERS, {"reason": "One."}, with_imported),
    Call(
        f"POST {API}entries/{{id}}/merge/", ORGANISERS, {"into": 1, "reason": "One."}, with_imported
    ),
    Call(f"GET {PEOPLE}invites.csv", ORGANISERS, given=with_invite),
    Call(f"POST {PEOPLE}{{id}}/invite/", ORGANISERS, given=with_removed),
    Call(f"POST {API}entries/{{id}}/invite/", ORGANISERS, given=with_removed),
    Call(f"POST {PEOPLE}invites/{{id}}/", ORGANISERS, given=with_invite),
    Call(f"POST {PEOPLE}invites/{{id}}/resend/", ORGANISERS, given=with_invite),
    Call(f"POST {PEOPLE}invites/resend/", ORGANISERS, given=with_invite),
    Call(f"POST {PEOPLE}requests/{{id}}/", ORGANISERS, {"approve": ""}, with_request),
    Call(f"POST {PEOPLE}requests/", ORGANISERS, {"approve_up_to": 10**8}, with_request),
    Call(f"POST {PEOPLE}declined/{{id}}/", ORGANISERS, given=with_declined),
    Call(f"GET {PEOPLE}organisers/{{bo_id}}/", ORGANISERS, given=with_second_organiser),
    Call(f"POST {PEOPLE}organisers/", ORGANISERS, {"email": "bo@example.org"}),
    Call(f"POST {PEOPLE}organisers/{{bo_id}}/", ORGANISERS, given=with_second_organiser),
    Call(f"POST {PEOPLE}fields/", ORGANISERS, {"label": "Team"}),
    Call(f"POST {PEOPLE}fields/{{id}}/", ORGANISERS, {"is_public": "on"}, with_field),
    Call(f"POST {PEOPLE}1/", ORGANISERS, lambda it, _: {f"field_{it['id']}": "Red"}, with_field),
    Call(f"POST {PEOPLE}1/exclude/", ORGANISERS, {"reason": "Two accounts."}),
    Call(f"POST {PEOPLE}1/remove/", ORGANISERS, {"reason": "Left the firm."}),
    Call("GET /api/v1/me/pending/", SIGNED_IN),
    Call("GET /experts/{ann_id}/", ANYONE),
    Call("GET /api/v1/experts/{ann_id}/", ANYONE),
    Call(f"GET {API}entries/", ANYONE),
    Call(f"POST {API}entries/", NEWCOMERS, {}, ignored=EXPERTS),
    Call(f"POST {API}entries/1/exclusion/", ORGANISERS, {"reason": "Two accounts."}),
    Call(f"POST {API}entries/1/removal/", ORGANISERS, {"reason": "Left the firm."}),
    Call(f"PATCH {API}entries/1/fields/", ORGANISERS, {"fields": {"Team": "Red"}}, with_field),
    Call(f"GET {API}fields/", ANYONE),
    Call(f"POST {API}fields/", ORGANISERS, {"label": "Team"}),
    Call(f"DELETE {API}fields/{{id}}/", ORGANISERS, given=with_field),
    Call(f"GET {API}invites/", ORGANISERS),
    Call(f"POST {API}invites/", ORGANISERS, {"emails": ["di@example.org"]}),
    Call(f"POST {API}invites/link/", ORGANISERS),
    Call(f"DELETE {API}invites/{{id}}/", ORGANISERS, given=with_invite),
    Call(f"POST {API}invites/{{id}}/resend/", ORGANISERS, given=with_invite),
    Call(f"POST {API}invites/unsent/resend/", ORGANISERS, given=with_invite),
    Call(f"GET {API}requests/", ORGANISERS),
    Call(f"POST {API}requests/{{id}}/", ORGANISERS, {"approve": True}, with_request),
    Call(
        f"POST {API}requests/",
        ORGANISERS,
        lambda it, _: {"ids": [it["id"]], "approve": True},
        with_request,
    ),
    Call(f"GET {API}organisers/", ORGANISERS),
    Call(f"POST {API}organisers/", ORGANISERS, {"email": "bo@example.org"}),
    Call(f"DELETE {API}organisers/{{bo_id}}/", ORGANISERS, given=with_second_organiser),
]
