from tests.tournament.season import Api
from tournament.entries.admission import invite


def test_two_identities(start):
    season = start(experts=[], profile={"admission": "invite"})
    assert invite(season.tournament, ["Ann@example.org", "ann@EXAMPLE.org"]) == 1
    code = {"code": season.tournament.invites.get().code}
    Api("bo")("post", "tournaments/cup/entries/", code, 403)
    assert Api("ann")("post", "tournaments/cup/entries/", code) == {"entry": 1}
    assert (
        "already been used"
        in Api("ann")("post", "tournaments/cup/entries/", code, 403)["error"]["message"]
    )
