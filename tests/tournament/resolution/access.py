from tests.tournament.roles import ORGANISER, ORGANISERS, Call
from tests.tournament.season import browser_of


def confirmed(path, form):
    """The form as the organiser's preview would send it on."""

    def body(values, client):
        preview = browser_of(ORGANISER).post(path.format(**values), form)
        return form | {"confirm": preview.context["token"]}

    return Call(f"POST {path}", ORGANISERS, body)


CALLS = [
    Call("GET /t/cup/e/{open}/close/", ORGANISERS),
    Call("GET /t/cup/e/{closed}/resolve/", ORGANISERS),
    Call("GET /t/cup/e/{closed}/annul/", ORGANISERS),
    Call("GET /t/cup/e/{resolved}/take-back/", ORGANISERS),
    Call("POST /t/cup/e/{open}/close/", ORGANISERS, {"reason": "Early."}),
    confirmed("/t/cup/e/{closed}/resolve/", {"outcome": "yes", "zone": "UTC"}),
    confirmed("/t/cup/e/{closed}/annul/", {"reason": "Unclear."}),
    confirmed("/t/cup/e/{resolved}/take-back/", {"reason": "Unclear."}),
    Call(
        "POST /api/v1/tournaments/cup/events/resolutions/",
        ORGANISERS,
        [{"event": 2, "outcome": "yes"}],
    ),
    Call("POST /api/v1/tournaments/cup/events/{open}/close/", ORGANISERS, {"reason": "Early."}),
    Call(
        "POST /api/v1/tournaments/cup/events/{closed}/resolution/", ORGANISERS, {"outcome": "yes"}
    ),
]
