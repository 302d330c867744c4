from tests.tournament.season import CUP, Api, browser_of
from tournament.experts.models import Token


def test_tokens_are_hashed_scoped_and_revocable(season):
    client = browser_of("organiser")
    text = client.post("/me/tokens/", {"name": "bot", "scope": "forecast"}).context["issued"]
    assert text not in str(Token.objects.values().get())
    api = Api()
    api.client.defaults["HTTP_AUTHORIZATION"] = f"Token {text}"
    assert api("get", "me/")["name"] == "Organiser"
    assert api("post", CUP + "finalise/", expect=403)["error"]["code"] == "permission_denied"
    client.post(f"/me/tokens/{Token.objects.get().pk}/")
    assert "revoked" in api("get", "me/", expect=401)["error"]["message"]
