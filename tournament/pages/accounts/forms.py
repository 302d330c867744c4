from django import forms
from django.contrib.auth.password_validation import validate_password

from forecasting import limits
from tournament.experts.models import Token
from tournament.pages.forms import Form


class FirstOrganiserForm(Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    email = forms.EmailField(max_length=254)
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
    )


class PreferencesForm(Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS, help_text="Shown on leaderboards.")
    mail_reminders = forms.BooleanField(
        label="Mail me one digest a day of events that close soon without my forecast",
        required=False,
    )
    mail_selections = forms.BooleanField(label="Mail me when I am selected", required=False)
    mail_results = forms.BooleanField(
        label="Mail me results",
        required=False,
        help_text="Mail about signing in, and about a prize, is always sent.",
    )


class TokenForm(Form):
    name = forms.CharField(max_length=100, help_text="To tell it from your other tokens.")
    scope = forms.ChoiceField(label="It may", choices=Token.Scope.choices)


class DeletionForm(Form):
    email = forms.CharField(label="Type your address to confirm")


class RoleForm(Form):
    may_organise = forms.BooleanField(label="May create tournaments and panels", required=False)
    is_admin = forms.BooleanField(label="Admin: manages accounts", required=False)
