from tests.tournament.events.steps import later
from tests.tournament.roles import ANYONE, LIMITED, ORGANISERS, Call
from tests.tournament.world import SOON

EVENTS = "/api/v1/tournaments/cup/events/"
FORM = {"title": "New", "kind": "binary", "closes_at": SOON, "due_at": SOON, "zone": "UTC"}
REPEAT = {"every": "week", "until": "2027-01-20", "title": "Again", "zone": "UTC"}


def scheduled(world):
    return {"scheduled": world.event(hours=9, opens_at=later(hours=5)).number}


def on_many(action, event, given=None, **form):
    path = f"/t/cup/manage/events/{action}/"
    return [
        Call(f"GET {path}?event={{{event}}}", ORGANISERS, given=given),
        Call(f"POST {path}", ORGANISERS, lambda values, _: form | {"event": values[event]}, given),
    ]


def page(path, form=None):
    return [Call(f"GET /t/cup/{path}", ORGANISERS), Call(f"POST /t/cup/{path}", ORGANISERS, form)]


CALLS = [
    Call(f"GET {EVENTS}", ANYONE),
    Call(f"GET {EVENTS}{{open}}/", ANYONE),
    Call(f"GET {EVENTS}{{draft}}/", ORGANISERS | {LIMITED}),
    Call(f"POST {EVENTS}", ORGANISERS, {"title": "New", "closes_at": f"{SOON}:00Z"}),
    Call(f"PATCH {EVENTS}", ORGANISERS, [{"event": 3, "tags": ["new"]}]),
    Call(f"PATCH {EVENTS}{{draft}}/", ORGANISERS, {"title": "New"}),
    Call(f"DELETE {EVENTS}{{draft}}/", ORGANISERS),
    Call(f"POST {EVENTS}order/", ORGANISERS, {"events": [3]}),
    Call(f"POST {EVENTS}{{open}}/duplicate/", ORGANISERS, {"closes_at": f"{SOON}:00Z"}),
    Call(f"POST {EVENTS}{{open}}/repeat/", ORGANISERS, REPEAT),
    Call("GET /t/cup/manage/events/", ORGANISERS),
    *page("manage/events/new/", FORM),
    *page("e/{draft}/edit/", FORM),
    *page("e/{draft}/delete/"),
    *page("e/{open}/duplicate/", FORM),
    *page("e/{draft}/conditional/", FORM),
    *page("e/{open}/repeat/", REPEAT),
    *on_many("publish", "draft"),
    *on_many("withdraw", "scheduled", scheduled),
    *on_many("tag", "open", add="new"),
    *on_many("group", "draft", group="Weather"),
    *on_many("move-close", "open", days=1, zone="UTC", reason="More time."),
    *on_many("move", "open"),
    *on_many("close", "open", reason="Early."),
    Call(f"POST {EVENTS}close/", ORGANISERS, {"events": [3], "reason": "Early."}),
    *on_many("annul", "closed", reason="Unclear."),
    *on_many("delete", "draft"),
    *on_many("resolve", "closed", **{"2-outcome": "yes"}),
]
