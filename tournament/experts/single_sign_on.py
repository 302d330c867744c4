"""Whom single sign-on admits, and to which account."""

import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.forms import SignupForm
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import render
from django.utils.translation import gettext

from tournament.experts.addresses import confirm_address, confirmed_address
from tournament.experts.models import Expert
from tournament.experts.owners import shut_out
from tournament.experts.provider import cause_of, doubt_about

logger = logging.getLogger(__name__)


def _refusal(request: HttpRequest, cause: str, status: int) -> ImmediateHttpResponse:
    page = render(request, "socialaccount/authentication_error.html", {"cause": cause})
    page.status_code = status
    return ImmediateHttpResponse(page)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return True

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sent = sociallogin.account.extra_data
        claims = sent.get("id_token", {}) | sent.get("userinfo", {})
        address = next((it.email.lower() for it in sociallogin.email_addresses), "")
        doubt = doubt_about(address, claims)
        if doubt and settings.OIDC_DOMAINS:
            logger.warning("Single sign-on turned someone away. %s", doubt)
            refused = gettext("%(name)s did not admit you.") % {"name": settings.ENV.oidc_name}
            raise _refusal(request, f"{refused} {doubt}", 403)
        for each in sociallogin.email_addresses:
            each.verified = not doubt
        if not doubt:
            _give_address(request, sociallogin, address)

    def get_signup_form_initial_data(self, sociallogin: SocialLogin) -> dict[str, Any]:
        name = sociallogin.account.extra_data.get("userinfo", {}).get("name", "")
        return {**super().get_signup_form_initial_data(sociallogin), "name": name}

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: dict[str, Any] | None = None,
    ) -> None:
        if "state" not in (extra_context or {}):
            if exception:  # nobody was sent to the provider, and the view says that it is down
                raise exception
            cause = gettext(
                "This sign-in was used already, took too long, or began in another browser."
            )
            raise _refusal(request, cause, 401)
        cause = (
            cause_of(exception) if exception else gettext("The provider refused to sign you in.")
        )
        said = exception or [request.GET.get(name) for name in ("error", "error_description")]
        logger.warning("Single sign-on failed. %s %.1000r", cause, said)
        if error != AuthError.CANCELLED:
            raise _refusal(request, cause, 401)


@transaction.atomic
def _give_address(request: HttpRequest, sociallogin: SocialLogin, address: str) -> None:
    """The provider has shown that it is theirs, so they get the account that has it."""
    holder = Expert.objects.select_for_update().filter(email=address).first()
    if holder is None:
        return
    is_connecting = sociallogin.state.get("process") == AuthProcess.CONNECT
    if sociallogin.is_existing or is_connecting:
        own = request.user if is_connecting else sociallogin.user
        if holder == own and not confirmed_address(holder):
            confirm_address(holder)
        return
    if not confirmed_address(holder):
        shut_out(holder)
        confirm_address(holder)
        messages.warning(
            request,
            gettext(
                "The account “%(name)s” had your address, unconfirmed, and is now yours alone. "
                "Its password, second factor and API tokens no longer work. If you did not make "
                "it, check its name and its forecasts."
            )
            % {"name": holder.name},
        )
    sociallogin.connect(request, holder)


class FirstVisitForm(SignupForm):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.initial["email"]:
            self.fields["email"].disabled = True
            provider = {"name": self.sociallogin.provider.name}
            self.fields["email"].help_text = gettext("Set by %(name)s.") % provider
