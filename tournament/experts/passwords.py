"""A new password shuts out whoever knew the old one, and the tokens that they made."""

from allauth.account.forms import ChangePasswordForm, ResetPasswordKeyForm
from django import forms
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_lazy

from tournament.experts.addresses import confirmed_address
from tournament.experts.owners import shut_out
from tournament.experts.tokens import revoke_keys


class ResetForm(ResetPasswordKeyForm):  # type: ignore[misc]
    @transaction.atomic
    def save(self) -> None:
        if settings.SENDS_MAIL and not confirmed_address(self.user):
            shut_out(self.user)  # the link reached the address's owner, who may be someone new
        else:
            revoke_keys(self.user)
        super().save()


class ChangeForm(ChangePasswordForm):  # type: ignore[misc]
    keep_keys = forms.BooleanField(
        label=gettext_lazy("Keep my API tokens and calendar address"),
        required=False,
        help_text=gettext_lazy("Leave this off if someone else may have known the old password."),
    )

    @transaction.atomic
    def save(self) -> None:
        super().save()
        if not self.cleaned_data["keep_keys"]:
            revoke_keys(self.user)
