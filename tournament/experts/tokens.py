"""API tokens. Only their hashes are stored."""

import secrets

from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from forecasting.receipts.canonical import sha256
from tournament.activity.log import log_action
from tournament.experts.models import Expert, Token, new_code

MOST_TOKENS = 50


def issue_token(expert: Expert, name: str, scope: str) -> str:
    if expert.tokens.count() >= MOST_TOKENS:
        message = gettext("An account holds at most %(most)d tokens. Revoke one first.")
        raise InvalidInput(message % {"most": MOST_TOKENS})
    text = f"tc_{secrets.token_urlsafe(30)}"
    token = expert.tokens.create(name=name, scope=scope, digest=sha256(text.encode()))
    log_action(f"Made token {token.pk}")
    return text


def revoke_token(expert: Expert, token_id: int) -> None:
    if expert.tokens.filter(pk=token_id).delete()[0]:
        log_action(f"Revoked token {token_id}")


def revoke_keys(expert: Expert) -> None:
    """All that someone who knew the password could have taken away with them."""
    expert.tokens.all().delete()
    expert.calendar_code = new_code()
    expert.save(update_fields=["calendar_code"])
    log_action(f"Revoked the tokens and calendar address of account {expert.pk}")


def find_token(text: str) -> tuple[Expert, str] | None:
    """Whose it is, and its scope."""
    try:
        token = Token.objects.select_related("expert").get(digest=sha256(text.encode()))
    except Token.DoesNotExist:
        return None
    return (token.expert, token.scope) if token.expert.is_active else None
