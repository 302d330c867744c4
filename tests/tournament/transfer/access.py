from django.core.files.uploadedfile import SimpleUploadedFile

from forecasting.files.rows import Upload
from tests.tournament.roles import ANYONE, ORGANISERS, Call
from tests.tournament.season import work
from tournament.transfer.imports import start_import

ROSTER = b"email\ndi@example.org"


def with_preview(world):
    job = start_import(world.tournament, "roster", Upload("roster.csv", ROSTER), None)
    work("imports")
    return {"job": job.pk}


CALLS = [
    Call("GET /t/cup/events.csv", ANYONE),
    Call("GET /t/cup/manage/import/", ORGANISERS),
    Call(
        "POST /t/cup/manage/import/",
        ORGANISERS,
        lambda *_: {"kind": "roster", "file": SimpleUploadedFile("roster.csv", ROSTER)},
    ),
    Call("GET /t/cup/manage/import/{job}/", ORGANISERS, given=with_preview),
    Call("POST /t/cup/manage/import/{job}/", ORGANISERS, {"confirm": ""}, with_preview),
]
