from django import forms

from tournament.notices.models import Destination, Topic
from tournament.pages.forms import Form


class DestinationForm(Form):
    service = forms.ChoiceField(choices=Destination.Service.choices)
    url = forms.CharField(
        label="Webhook address",
        max_length=2000,
        help_text="From Slack's incoming webhooks, a Teams workflow, or a Discord channel's "
        "integrations. A signed webhook can be any address of yours.",
    )
    topics = forms.MultipleChoiceField(
        label="Tell it when",
        choices=Topic.choices,
        initial=Topic.values,
        widget=forms.CheckboxSelectMultiple,
    )
