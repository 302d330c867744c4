"""Mail that people can turn off, and the links that do so without signing in (RFC 8058)."""

from typing import NamedTuple, Self

from django.conf import settings
from django.core.signing import Signer
from django.db.models import TextChoices
from django.urls import reverse
from django.utils.translation import gettext_lazy


class MailKind(TextChoices):
    """Each value names the account's field that turns it on."""

    NEW_EVENTS = "mail_new_events", gettext_lazy("New events, once an hour at most")
    REMINDERS = "mail_reminders", gettext_lazy("A daily reminder of what waits for me")
    UPDATES = (
        "mail_updates",
        gettext_lazy("Unread replies, clarifications and changes, once an hour at most"),
    )
    SELECTIONS = "mail_selections", gettext_lazy("When a draw selects me")
    RESULTS = "mail_results", gettext_lazy("Results and corrections")
    BRIEFINGS = "mail_briefings", gettext_lazy("Weekly briefings")
    """This one is a row for each tournament that the account follows."""

    def subscription_of(self, expert_id: int) -> str:
        return f"{self}.{expert_id}"


class Subscription(NamedTuple):
    kind: MailKind
    expert_id: int

    @classmethod
    def from_code(cls, code: str) -> Self:
        """Raises `BadSignature`."""
        kind, expert_id = _signer().unsign(code).split(".")
        return cls(MailKind(kind), int(expert_id))


def _signer() -> Signer:
    return Signer(salt="unsubscribe", sep=".")


def unsubscribe_path(subscription: str) -> str:
    return reverse("unsubscribe", args=[_signer().sign(subscription)])


def unsubscribe_headers(subscription: str) -> dict[str, str]:
    url = settings.SITE_URL + unsubscribe_path(subscription)
    headers = {"List-Unsubscribe": f"<{url}>"}
    if url.startswith("https:"):  # the RFC allows one click only over HTTPS
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers
