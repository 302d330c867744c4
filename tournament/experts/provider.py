"""What to believe of the OpenID provider, and why it failed."""

from collections.abc import Mapping
from typing import Any

import jwt
import requests
from allauth.socialaccount.adapter import get_adapter
from django.conf import settings
from django.utils.translation import gettext

_GOOGLE = ("https://accounts.google.com", "accounts.google.com")
_ENDPOINTS = ("issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
_CLIENT_ERRORS = ("invalid_client", "unauthorized_client")
_BAD_CLIENT = (
    "The provider refuses TRUECAST_OIDC_CLIENT_ID or TRUECAST_OIDC_CLIENT_SECRET. "
    "The secret may have expired."
)


def doubt_about(address: str, claims: Mapping[str, Any]) -> str:
    """Why the provider's word does not show that the address is this person's. Empty if it does."""
    domains, domain = settings.OIDC_DOMAINS, address.rpartition("@")[2]
    if not address:
        return gettext("It sent no email address.")
    if domains and domain not in domains:
        doubt = gettext("This site takes addresses at %(domains)s, and yours is %(address)s.")
        return doubt % {"domains": ", ".join(domains), "address": address}
    # Anyone who once got mail at an address can keep a personal Google account under it.
    if claims.get("iss") in _GOOGLE and domain != "gmail.com" and not claims.get("hd"):
        doubt = gettext(
            "%(address)s is a personal Google account, not one that %(domain)s manages."
        )
        return doubt % {"address": address, "domain": domain}
    # Microsoft Entra sends its own claim only if asked. With neither, a named domain is enough.
    verified = claims.get("email_verified", claims.get("xms_edov", bool(domains)))
    if str(verified).lower() in ("true", "1"):
        return ""
    return gettext("It has not verified %(address)s.") % {"address": address}


def cause_of(failure: BaseException) -> str:
    match failure.__cause__ or failure:
        case jwt.InvalidIssuerError():
            return "The ID token's issuer is not the one that TRUECAST_OIDC_URL announces."
        case jwt.InvalidAudienceError():
            return "The ID token is not meant for TRUECAST_OIDC_CLIENT_ID."
        case jwt.ExpiredSignatureError():
            return "The ID token has expired. This server's clock may be wrong, or the provider's."
        case requests.JSONDecodeError() | KeyError():
            return "What answers at TRUECAST_OIDC_URL is not an OpenID provider."
        case OSError():
            return "The provider at TRUECAST_OIDC_URL cannot be reached, or answers with an error."
    if any(code in str(failure) for code in _CLIENT_ERRORS):
        return _BAD_CLIENT
    return "The provider refused to complete the sign-in."


def provider_problem() -> str:
    """Tries the address and the secret. The code is made up, so nobody is signed in."""
    if not settings.ENV.oidc_url:
        return ""
    provider = get_adapter().get_provider(None, "sso")
    try:
        with get_adapter().get_requests_session() as session:
            reply = session.get(provider.server_url)
            reply.raise_for_status()
            announced = {name: dict(reply.json())[name] for name in _ENDPOINTS}
            reply = session.post(
                announced["token_endpoint"],
                **_made_up_request(reply.json().get("token_endpoint_auth_methods_supported", [])),
            )
    except (OSError, KeyError) as failure:
        return f"{cause_of(failure)} {failure!r}"
    is_refused = any(code in reply.text for code in _CLIENT_ERRORS)
    return f"{_BAD_CLIENT} It said: {reply.text[:500]}" if is_refused else ""


def _made_up_request(methods: list[str]) -> dict[str, Any]:
    """The secret goes where allauth will put it."""
    client, secret = settings.ENV.oidc_client_id, settings.ENV.oidc_client_secret
    callback = f"{settings.SITE_URL}/accounts/oidc/sso/login/callback/"
    form = {"grant_type": "authorization_code", "code": "none", "redirect_uri": callback}
    if "client_secret_basic" in methods and "client_secret_post" not in methods:
        return {"data": form, "auth": (client, secret)}
    return {"data": form | {"client_id": client, "client_secret": secret}}
