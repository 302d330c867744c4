"""Where Truecast departs from allauth's defaults."""

from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.account.utils import get_next_redirect_url
from allauth.core.internal import ratelimit
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from tournament.branding.identity import site_name
from tournament.experts.addresses import clean_address, confirmed_address
from tournament.experts.models import Expert
from tournament.experts.owners import release_address
from tournament.machinery import ciphers
from tournament.outbox.posting import letter, post

# allauth answers 429 if it waits a second for its rate limiter's lock. That lock is in the
# database, so a busy SQLite would turn away people who share an address, as a class does.
# allauth has no setting for this.
ratelimit.CACHE_LOCK_WAIT_TIMEOUT = 120
_KNOWS_ACCOUNT, _OPENED_LINK = "knows_account", "opened_confirmation"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str = "",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        # The page's header already says who is signed in.
        if not message_template.endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.PASSWORD_SIGNUP)

    def clean_email(self, email: str) -> str:
        try:
            return email and clean_address(email)
        except InvalidInput as error:
            raise ValidationError(str(error)) from None

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        context = {"email": email, "site": settings.SITE_URL, **context}
        message = self.render_mail(template_prefix, email, context)
        post([letter(message.subject, message.body).to(email, is_urgent=True)])

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        """The link remembers where they were going, since it may be opened in another browser."""
        url: str = super().get_email_confirmation_url(request, emailconfirmation)
        if going_to := get_next_redirect_url(request):
            sign_in = reverse("account_login", query={"next": going_to})
            return f"{url}?{urlencode({'next': sign_in})}"
        return url

    def pre_login(self, request: HttpRequest, user: Expert, **options: Any) -> Any:
        request.session[_KNOWS_ACCOUNT] = user.pk
        self._finish_confirming(request, user=user, email=user.email)
        return super().pre_login(request, user, **options)

    def post_login(self, request: HttpRequest, user: Expert, **options: Any) -> Any:
        self._finish_confirming(request, user=user)  # a new address: signing in needed the old one
        return super().post_login(request, user, **options)

    def _finish_confirming(self, request: HttpRequest, **whose: Any) -> None:
        opened = EmailAddress.objects.filter(pk=request.session.get(_OPENED_LINK), verified=False)
        if address := opened.filter(**whose).first():
            self.confirm_email(request, address)

    @transaction.atomic
    def confirm_email(self, request: HttpRequest, email_address: Any) -> bool:
        """It takes the link and the account, or a careless click would confirm a squatter."""
        if email_address.user_id not in (request.user.pk, request.session.get(_KNOWS_ACCOUNT)):
            request.session[_OPENED_LINK] = email_address.pk
            messages.info(request, gettext("Sign in here to finish confirming your address."))
            return False
        # allauth looks for confirmed holders only, but no two accounts can share an address.
        others = Expert.objects.exclude(pk=email_address.user_id)
        holder = others.filter(email=email_address.email).first()
        if holder and not confirmed_address(holder):
            release_address(holder)
        return bool(super().confirm_email(request, email_address))


class MfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_totp_issuer(self) -> str:
        return site_name()

    def encrypt(self, text: str) -> str:
        """allauth would store second-factor secrets in clear."""
        return ciphers.encrypt(ciphers.SECOND_FACTOR, text)

    def decrypt(self, encrypted_text: str) -> str:
        return ciphers.decrypt(ciphers.SECOND_FACTOR, encrypted_text)
