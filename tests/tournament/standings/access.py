from tests.tournament.roles import ANYONE, ORGANISERS, Call
from tests.tournament.world import World

CALLS = [
    Call("GET /t/cup/leaderboard/", ANYONE),
    Call("GET /t/cup/leaderboard/embed/", ANYONE),
    Call("GET /t/cup/regret/", ANYONE),
    Call("GET /t/cup/experts/1/", ANYONE),
    Call("GET /t/cup/results/", ANYONE),
    Call("GET /api/v1/tournaments/cup/leaderboard/", ANYONE),
    Call("GET /api/v1/tournaments/cup/regret/", ANYONE),
    Call("GET /api/v1/tournaments/cup/entries/1/", ANYONE),
    Call("GET /api/v1/tournaments/cup/payouts/", ANYONE),
    Call("GET /t/cup/manage/finalise/", ORGANISERS),
    Call("POST /t/cup/manage/finalise/", ORGANISERS, given=World.settle_all),
]
