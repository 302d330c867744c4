from typing import Any

from allauth.account.forms import ReauthenticateForm as PasswordForm
from allauth.mfa.base.forms import ReauthenticateForm as CodeForm
from allauth.mfa.models import Authenticator
from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext, gettext_lazy

from forecasting import limits
from tournament.experts.models import Expert, Token
from tournament.outbox.subscriptions import MailKind
from tournament.pages.change_forms import ChangeForm
from tournament.pages.forms import Form


class FirstOrganiserForm(Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    email = forms.EmailField(max_length=254)
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
    )


class PreferencesForm(ChangeForm):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=limits.NAME_CHARACTERS,
        help_text=gettext_lazy("Shown on leaderboards."),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for kind in MailKind if settings.SENDS_MAIL else ():
            if kind is not MailKind.BRIEFINGS:
                self.fields[kind] = forms.BooleanField(label=kind.label, required=False)


class AddressForm(Form):
    email = forms.EmailField(label=gettext_lazy("New address"), max_length=254)


class TokenForm(Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=100,
        help_text=gettext_lazy("To tell it from your other tokens."),
    )
    scope = forms.ChoiceField(label=gettext_lazy("What it may do"), choices=Token.Scope.choices)


class OwnAddressForm(Form):
    email = forms.CharField(label=gettext_lazy("Type your address to confirm"))

    def __init__(self, *arguments: Any, user: Expert, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.user = user

    def clean_email(self) -> None:
        if self.cleaned_data["email"].lower() != self.user.email.lower():
            raise forms.ValidationError(gettext("That is not this account's address."))


def deletion_form(expert: Expert, data: Any) -> forms.Form:
    """Asks for what a stranger at an open browser lacks. Single sign-on may leave nothing such."""
    form = OwnAddressForm
    if expert.has_usable_password():
        form = PasswordForm
    elif Authenticator.objects.filter(user=expert).exists():
        form = CodeForm
    return form(data, user=expert)


class RoleForm(Form):
    may_organise = forms.BooleanField(label="May create tournaments and panels", required=False)
    is_admin = forms.BooleanField(label="Admin: manages accounts", required=False)
