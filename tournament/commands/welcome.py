"""What `serve` prints, once Django is set up."""

from django.conf import settings
from django.urls import reverse

from tournament.demo.seeding import prepare_demo
from tournament.experts.accounts import setup_code
from tournament.experts.demo import demo_logins


def welcome(url: str, *, is_demo: bool) -> None:
    if is_demo:
        prepare_demo()
    lines = [f"Truecast is starting at {url}/"]
    if not settings.ENV.database_url:
        lines.append(f"Its data is in {settings.DATA_DIR}")
    lines += [f"{login.role}: {login.email}, password {login.password}" for login in demo_logins()]
    if code := setup_code():
        lines.append(f"Create the first organiser at {url}{reverse('setup', args=[code])}")
    print("\n".join(lines), flush=True)
