from tests.tournament.season import PASSWORD, browser_of

NEW_PASSWORD = {"password1": "quite another one", "password2": "quite another one"}


def sign_in(client, password=PASSWORD, email="ann@example.org"):
    return client.post("/accounts/login/", {"login": email, "password": password}, follow=True)


def sign_up(name, client=None, **fields):
    form = {"name": name.title(), "email": f"{name}@example.org", "password1": PASSWORD}
    return (client or browser_of()).post("/accounts/signup/", form | fields, follow=True)


def is_signed_in(client):
    return client.get("/me/").status_code == 200
