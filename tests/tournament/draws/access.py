from tests.support.loopback import DRAND_ROUNDS
from tests.tournament.draws.helpers import end
from tests.tournament.roles import ANYONE, ORGANISERS, Call

SIGNATURE = {"round": 42, "signature": DRAND_ROUNDS[42]}


def a_draw_waits(world):
    world.tournament.draws.filter(number=2).update(is_public=False, beacon_round=42)


def the_prize_is_won(world):
    world.settle_all()
    return {"winner": end(world).selected.number}


CALLS = [
    Call("GET /t/cup/draws/1/", ANYONE),
    Call("GET /t/cup/draws/1/receipt.json", ANYONE),
    Call("GET /t/cup/draws/beacon/", ORGANISERS, given=a_draw_waits),
    Call("POST /t/cup/draws/beacon/", ORGANISERS, SIGNATURE, a_draw_waits),
    Call("GET /t/cup/draws/final/pass/?entry={winner}", ORGANISERS, given=the_prize_is_won),
    Call(
        "POST /t/cup/draws/final/pass/?entry={winner}",
        ORGANISERS,
        {"reason": "No answer."},
        the_prize_is_won,
    ),
    Call("GET /t/cup/ledger/", ANYONE),
    Call("GET /t/cup/ledger/1/", ANYONE),
    Call("GET /t/cup/export.jsonl", ANYONE),
    Call("GET /api/v1/tournaments/cup/draws/", ANYONE),
    Call("GET /api/v1/tournaments/cup/draws/1/", ANYONE),
    Call("GET /api/v1/tournaments/cup/draws/1/receipt/", ANYONE),
    Call("GET /api/v1/tournaments/cup/beacon/", ANYONE),
    Call("POST /api/v1/tournaments/cup/beacon/", ORGANISERS, SIGNATURE, a_draw_waits),
    Call("GET /api/v1/tournaments/cup/passes/", ANYONE),
    Call(
        "POST /api/v1/tournaments/cup/passes/",
        ORGANISERS,
        lambda values, client: {"entry": values["winner"], "reason": "No answer."},
        the_prize_is_won,
    ),
    Call("GET /api/v1/tournaments/cup/ledger/", ANYONE),
]
