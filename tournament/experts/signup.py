from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy

from forecasting import limits
from tournament.experts.models import Expert
from tournament.outbox.plain import plain_line


class SignupForm(forms.Form):
    """The fields that Truecast adds to allauth's form."""

    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=limits.NAME_CHARACTERS,
        help_text=gettext_lazy("Shown on leaderboards. A nickname is fine."),
    )
    is_bot = forms.BooleanField(label=gettext_lazy("This account is for a bot"), required=False)
    field_order = ["name", "email", "password1", "is_bot"]

    def clean_name(self) -> str:
        if not (name := plain_line(self.cleaned_data["name"])):
            raise forms.ValidationError(gettext("The name is missing."))
        return name

    def signup(self, request: HttpRequest, user: Expert) -> None:
        user.name, user.is_bot = self.cleaned_data["name"], self.cleaned_data["is_bot"]
        user.save()
