"""Putting mail into the outbox, in the same transaction as whatever it tells of."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from forecasting.batches import batched
from tournament.machinery.storage import BATCH_ROWS
from tournament.outbox.models import Mail, MailServer
from tournament.outbox.plain import plain_sentence, plain_text


class Letter(NamedTuple):
    subject: str
    body: str

    def to(self, address: str, **details: Any) -> Mail:
        return Mail(address=address, subject=self.subject, body=self.body, **details)


def letter(subject: str, body: str) -> Letter:
    # A mail program would decode "=?", and so bring back the characters taken out here.
    return Letter(plain_sentence(subject).replace("=?", "= ?"), plain_text(body))


def write_letter(subject: str, template: str, **context: Any) -> Letter:
    """In the active language, which the caller sets to the recipient's."""
    context["site"] = settings.SITE_URL
    return letter(subject, render_to_string(f"mail/{template}.txt", context))


def in_each_language(write: Callable[[], Letter]) -> Callable[[str], Letter]:
    """For a letter to many: it is written once for each language that is asked for."""

    @cache
    def written(language: str) -> Letter:
        with translation.override(language):
            return write()

    return written


def post(mails: Iterable[Mail]) -> None:
    """A site without mail stores none, so setting it up later sends no backlog."""
    for batch in batched(mails if settings.SENDS_MAIL else (), BATCH_ROWS):
        Mail.objects.bulk_create(batch, ignore_conflicts=True)


def mail_problem() -> str:
    """Why no mail is going out, if some is waiting."""
    server = MailServer.objects.exclude(problem="").first()
    return server.problem if server and Mail.objects.waiting().exists() else ""
