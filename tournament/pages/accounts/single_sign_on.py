"""allauth's OpenID Connect views, with a page for when the provider does not answer."""

import logging

from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext

from tournament.experts.provider import cause_of
from tournament.machinery.errors import TryLater

_IS_DOWN, _PAUSE_SECONDS = "sign-on-provider-is-down", 15
logger = logging.getLogger(__name__)


@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    # Each try at a provider that hangs would hold a thread that passwords need too.
    if cache.get(_IS_DOWN):
        raise _unreachable()
    try:
        return _allauth(request, "login")
    except TryLater:
        cache.set(_IS_DOWN, True, _PAUSE_SECONDS)
        raise


@login_not_required
def finish(request: HttpRequest) -> HttpResponse:
    return _allauth(request, "callback")


def _allauth(request: HttpRequest, view: str) -> HttpResponse:
    if not settings.ENV.oidc_url:
        raise Http404
    try:
        response: HttpResponse = getattr(views, view)(request, provider_id="sso")
    except (OSError, KeyError) as error:  # no answer, or not a provider's
        logger.warning("Single sign-on failed. %s %r", cause_of(error), error)
        raise _unreachable() from None
    return response


def _unreachable() -> TryLater:
    return TryLater(
        gettext("%(name)s cannot be reached just now. If this lasts, tell an admin.")
        % {"name": settings.ENV.oidc_name},
        _PAUSE_SECONDS,
    )
