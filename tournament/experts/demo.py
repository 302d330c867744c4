"""The demo's two logins. They exist only in the demo's own data folder."""

from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext_noop

MARKER = "is-demo"


class Login(NamedTuple):
    role: str
    email: str
    password: str


ORGANISER = Login(gettext_noop("Organiser"), "organiser@example.org", "truecast-demo")
EXPERT = Login(gettext_noop("Expert"), "expert@example.org", "truecast-demo")


def demo_logins() -> list[Login]:
    return [ORGANISER, EXPERT] if (settings.DATA_DIR / MARKER).exists() else []
