"""The forms for the settings that no draw depends on."""

from itertools import count
from typing import Any, Self

from django import forms

from tournament.pages.change_forms import ChangeForm
from tournament.pages.forms import slug_for, text_area
from tournament.tournaments.models import Alias, Tournament
from tournament.tournaments.settings import MOST_SHOWN_PLACES, Profile

_SLUG_STEM = 44
"""It leaves room for a number."""


class ProfileForm(ChangeForm):
    title = forms.CharField(max_length=200)
    description = text_area(3, help_text="What it is about. Markdown works.")
    visibility = forms.ChoiceField(label="Who can see it", choices=Tournament.Visibility.choices)
    admission = forms.ChoiceField(
        label="Who may enter",
        required=False,
        choices=[
            ("", "By approval if there are prizes, else by the invite link"),
            *Tournament.Admission.choices,
        ],
        help_text="A second account is a second claim on a prize, so know who enters.",
    )
    open_discussion = forms.BooleanField(
        label="Let experts discuss an event while it is open", required=False
    )
    takes_suggestions = forms.BooleanField(label="Let experts suggest events", required=False)
    requires_reasons = forms.BooleanField(
        label="Require a reason with each forecast",
        required=False,
        help_text=(
            "People agree on joining that their bot's private comments reach you too, at the "
            "close. Those who are in already are asked, and theirs stay private until they agree."
        ),
    )
    bots_can_win = forms.BooleanField(required=False)
    shown_places = forms.IntegerField(
        label="Places that the leaderboard shows",
        required=False,
        min_value=0,
        max_value=MOST_SHOWN_PLACES,
        help_text=(
            "Empty shows all. Experts always see their own row, and organisers see everyone. With "
            "a number, the ledger, its export and the draws are for organisers alone. Emptying it "
            "later shows everyone's past forecasts too."
        ),
    )
    aliases = forms.CharField(
        required=False,
        help_text="Other names that bots use for this tournament, such as 33121, minibench. "
        "Unless it is public, a bot must join before they work.",
    )

    @classmethod
    def of(cls, profile: Profile, data: Any) -> Self:
        return cls(data, initial=vars(profile) | {"aliases": ", ".join(profile.aliases)})

    def profile(self) -> Profile:
        data = {name: self.cleaned_data[name] for name in ProfileForm.base_fields}
        data["description"] = data["description"].replace("\r\n", "\n")
        return Profile(**data | {"aliases": data["aliases"].replace(",", " ").split()})


class NewTournamentForm(ProfileForm):
    slug = forms.CharField(
        label="Address",
        required=False,
        max_length=50,
        help_text="As in /t/ADDRESS/. Empty makes one from the title.",
    )

    def chosen_slug(self) -> str:
        return str(self.cleaned_data["slug"] or _free_slug(self.cleaned_data["title"]))


def _free_slug(title: str) -> str:
    stem = slug_for(title)[:_SLUG_STEM]
    taken = {
        *Tournament.objects.filter(slug__startswith=stem).values_list("slug", flat=True),
        *Alias.objects.filter(name__startswith=stem).values_list("name", flat=True),
    }
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in slugs if slug not in taken)
