"""API tokens. Only their hashes are stored."""

import secrets

from forecasting.errors import InvalidInput
from forecasting.receipts.canonical import sha256
from tournament.experts.models import Expert, Token

MOST_TOKENS = 50


def issue_token(expert: Expert, name: str, scope: str) -> str:
    if expert.tokens.count() >= MOST_TOKENS:
        raise InvalidInput(f"An account holds at most {MOST_TOKENS} tokens. Revoke one first.")
    text = f"tc_{secrets.token_urlsafe(30)}"
    expert.tokens.create(name=name, scope=scope, digest=sha256(text.encode()))
    return text


def find_token(text: str) -> Token | None:
    tokens = Token.objects.select_related("expert")
    return tokens.filter(digest=sha256(text.encode()), expert__is_active=True).first()
