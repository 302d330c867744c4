from tests.tournament.season import Api


def test_throttling(season, settings):
    settings.API_RATE, api = 2, Api("ann")
    season.wait(days=77)
    api("get", "me/"), api("get", "me/")
    assert api("get", "me/", expect=429)["error"]["code"] == "throttled"
    season.wait(minutes=1)
    assert api("get", "me/")["name"] == "Ann"
