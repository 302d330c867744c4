from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext

from tournament.entries.entering import removal_needs_reason
from tournament.entries.models import LABEL_CHARACTERS, VALUE_CHARACTERS, EntrantField, Entry
from tournament.pages.change_forms import ChangeForm
from tournament.pages.forms import Form, lines, text_area


class RosterForm(Form):
    emails = text_area(
        label="Addresses, or a class list",
        required=True,
        help_text=(
            "Paste addresses, names or both, or a spreadsheet with its header row. "
            "Further columns, such as Section, become private entrant fields."
        ),
    )


class AddressForm(Form):
    email = forms.EmailField(label="Their account's address")


class RemovalForm(Form):
    reason = forms.CharField(
        label="Reason, if you wish",
        max_length=1000,
        required=False,
        help_text="Shown in public, in the ledger.",
    )

    def __init__(self, entry: Entry, data: Any = None) -> None:
        super().__init__(data, auto_id="removal_%s")
        if removal_needs_reason(entry):
            reason = self.fields["reason"]
            reason.label, reason.required = "Reason", True
            reason.help_text = "Needed, since money is at stake. Shown in public, in the ledger."


class AnswersForm(Form):
    """An organiser may leave a field blank, or go beyond its choices. An entrant may not."""

    def __init__(
        self,
        asked: Sequence[EntrantField],
        data: Any,
        stored: dict[str, str] | None = None,
    ) -> None:
        super().__init__(data)
        self.labels = {f"field_{it.pk}": it.label for it in asked}
        for name, it in zip(self.labels, asked, strict=True):
            seen_by = (
                gettext("Shown on the leaderboard.")
                if it.is_public
                else gettext("Only organisers see this.")
            )
            options: dict[str, Any] = {"label": it.label, "help_text": seen_by}
            if stored is not None:
                options |= {"required": False, "initial": stored.get(it.label)}
            if it.choices and stored is None:
                choices = [("", gettext("Choose…")), *((each, each) for each in it.choices)]
                self.fields[name] = forms.ChoiceField(choices=choices, **options)
            else:
                self.fields[name] = forms.CharField(max_length=VALUE_CHARACTERS, **options)

    @property
    def answers(self) -> dict[str, str]:
        return {label: self.cleaned_data[name] for name, label in self.labels.items()}


class CorrectionForm(ChangeForm, AnswersForm):
    """An organiser's."""


class FieldForm(Form):
    is_asked = forms.BooleanField(
        label="Ask for it on joining",
        required=False,
        help_text="Those whose roster row has it are not asked.",
    )
    is_public = forms.BooleanField(
        label="Public",
        required=False,
        help_text="Whoever can see the tournament sees it, and a leaderboard of its teams.",
    )
    choices = text_area(3, help_text="One on each line. Leave it empty to allow any answer.")

    def clean_choices(self) -> list[str]:
        return lines(self.cleaned_data["choices"])


class FieldChange(ChangeForm, FieldForm):
    pass


class NewFieldForm(FieldForm):
    label = forms.CharField(
        max_length=LABEL_CHARACTERS, help_text="Such as Student number or Team."
    )
    field_order = ["label"]
