from django import forms

from tournament.pages.forms import Form, text_area


class RosterForm(Form):
    emails = text_area(
        label="Addresses",
        required=True,
        help_text=(
            "Paste a list from a mail program or a spreadsheet. Each person gets a link that "
            "works once."
        ),
    )


class AddressForm(Form):
    email = forms.EmailField(label="Their account's address")
