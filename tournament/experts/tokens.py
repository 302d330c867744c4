"""API tokens. Only their hashes are stored."""

import secrets

from forecasting.errors import InvalidInput
from forecasting.receipts.canonical import sha256
from tournament.experts.models import Expert

MOST_TOKENS = 50
# Every API call runs this, and the ORM takes longer to write it than to run it.
_HOLDER = """
    SELECT expert.*, token.scope FROM experts_token token
    JOIN experts_expert expert ON expert.id = token.expert_id
    WHERE token.digest = %s AND expert.is_active
"""


def issue_token(expert: Expert, name: str, scope: str) -> str:
    if expert.tokens.count() >= MOST_TOKENS:
        raise InvalidInput(f"An account holds at most {MOST_TOKENS} tokens. Revoke one first.")
    text = f"tc_{secrets.token_urlsafe(30)}"
    expert.tokens.create(name=name, scope=scope, digest=sha256(text.encode()))
    return text


def find_token(text: str) -> tuple[Expert, str] | None:
    """Whose it is, and its scope."""
    for expert in Expert.objects.raw(_HOLDER, [sha256(text.encode())]):
        return expert, vars(expert)["scope"]
    return None
