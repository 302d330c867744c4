from tests.tournament.roles import ANYONE, Call

CALLS = [
    Call("GET /t/cup/draws/1/", ANYONE),
    Call("GET /t/cup/draws/1/receipt.json", ANYONE),
    Call("GET /t/cup/ledger/", ANYONE),
    Call("GET /t/cup/ledger/1/", ANYONE),
    Call("GET /t/cup/export.jsonl", ANYONE),
    Call("GET /api/v1/tournaments/cup/draws/", ANYONE),
    Call("GET /api/v1/tournaments/cup/draws/1/", ANYONE),
    Call("GET /api/v1/tournaments/cup/draws/1/receipt/", ANYONE),
    Call("GET /api/v1/tournaments/cup/ledger/", ANYONE),
]
