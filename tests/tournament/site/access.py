from tests.tournament.roles import ADMINS, ANYONE, ORGANISERS, SIGNED_IN, Call
from tournament.branding.identity import set_identity

PNG = b"\x89PNG\r\n\x1a\n"

CALLS = [
    Call("GET /t/cup/e/{open}/embed/", ANYONE),
    Call("GET /t/cup/e/{draft}/embed/", frozenset()),
    Call("GET /t/cup/e/{resolved}/card.png", ANYONE),
    Call("GET /site/", ADMINS),
    Call("POST /site/", ADMINS, {"name": "Ours"}),
    Call("GET /logo", ANYONE, given=lambda _: set_identity("Ours", "", PNG)),
    Call("GET /", ANYONE),
    Call("GET /language/", ANYONE),
    Call("GET /unsent/", SIGNED_IN),
    Call("GET /t/cup/", ANYONE),
    Call("GET /t/cup/e/{resolved}/", ANYONE),
    Call("GET /t/cup/e/{open}/", ANYONE),
    Call("GET /api/v1/schema/", ANYONE),
    Call("GET /api/v1/docs/", ANYONE),
    Call("GET /t/cup/e/{draft}/", ORGANISERS),
]
