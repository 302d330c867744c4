from typing import Any

from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from tournament.experts.models import Expert, Token
from tournament.experts.tokens import find_token


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Expert, str]:
        """The token's scope becomes `request.auth`."""
        found = find_token(key)
        if found is None:
            raise exceptions.AuthenticationFailed("This token is unknown, or was revoked.")
        return found


class TokenPermission(permissions.BasePermission):
    """Each operation names the least scope that it needs; None lets anyone call it."""

    message = "This token is limited to reading and forecasting."

    def has_permission(self, request: Request, view: Any) -> bool:
        operation = getattr(view.handler_for(request.method), "operation", None)
        if operation is None or operation.scope is None:
            return True
        return request.auth in (operation.scope, Token.Scope.FULL)
