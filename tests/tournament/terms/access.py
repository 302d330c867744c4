from tests.tournament.roles import ANYONE, FOUNDERS, ORGANISERS, Call

PROFILE = {"title": "New", "visibility": "unlisted"}


CALLS = [
    Call("GET /t/cup/rules/", ANYONE),
    Call("GET /new/", FOUNDERS),
    Call("GET /t/cup/manage/settings/", ORGANISERS),
    Call(
        "POST /new/",
        FOUNDERS,
        PROFILE | {"rule": "elf"},
    ),
    Call("POST /t/cup/manage/settings/", ORGANISERS, PROFILE),
]
