from tests.tournament.roles import ANYONE, EXPERTS, ORGANISERS, Call
from tests.tournament.season import work
from tests.tournament.transfer.uploads import file_of
from tournament.transfer.imports import start_import

ROSTER = "email\ndi@example.org"


def with_preview(world):
    job = start_import(world.tournament, "roster", file_of(ROSTER))
    work("imports")
    return {"job": job.pk}


def own_file(values, client):
    return {"file": file_of(f"event,probability\n{values['open']},0.7")}


CALLS = [
    Call("GET /t/cup/forecasts/template.csv", EXPERTS),
    Call("GET /t/cup/forecasts/upload/", EXPERTS),
    Call("POST /t/cup/forecasts/upload/", EXPERTS, own_file),
    Call(
        "POST /api/v1/tournaments/cup/forecasts/upload/",
        EXPERTS,
        lambda values, _: f"event,probability\n{values['open']},0.7",
    ),
    Call("GET /t/cup/events.csv", ANYONE),
    Call("GET /t/cup/gradebook.csv", ORGANISERS),
    Call("GET /t/cup/manage/import/", ORGANISERS),
    Call(
        "POST /t/cup/manage/import/",
        ORGANISERS,
        lambda *_: {"kind": "roster", "file": file_of(ROSTER)},
    ),
    Call("GET /t/cup/manage/import/{job}/", ORGANISERS, given=with_preview),
    Call("POST /t/cup/manage/import/{job}/", ORGANISERS, {"confirm": ""}, with_preview),
]
