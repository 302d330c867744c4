from decimal import Decimal
from typing import Any, Self

import msgspec
from django import forms
from django.utils.text import slugify

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.numbers import number_reader
from forecasting.rules import DEFAULT_RULE, RULES
from forecasting.terms import Terms
from tournament.pages.forms import Form, lines, text_area
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import Profile, profile_of
from tournament.tournaments.stated_terms import StatedTerms


class ProfileForm(Form):
    title = forms.CharField(max_length=200)
    description = text_area(help_text="Markdown.")
    visibility = forms.ChoiceField(choices=Tournament.Visibility.choices)
    admission = forms.ChoiceField(
        label="Who may enter",
        required=False,
        choices=[
            ("", "Approval if there are prizes, else the invite link"),
            *Tournament.Admission.choices,
        ],
        help_text="Odds are close to even, so a second account is nearly a second ticket.",
    )
    bots_can_win = forms.BooleanField(required=False)
    aliases = forms.CharField(
        required=False,
        help_text="Other names that bots use for this tournament, such as minibench, 33022.",
    )

    @classmethod
    def of(cls, tournament: Tournament, data: Any) -> Self:
        profile = profile_of(tournament)
        return cls(data, initial=vars(profile) | {"aliases": ", ".join(profile.aliases)})

    def profile(self) -> Profile:
        data = {name: self.cleaned_data[name] for name in ProfileForm.base_fields}
        return Profile(**data | {"aliases": data["aliases"].replace(",", " ").split()})


class NewTournamentForm(ProfileForm):
    slug = forms.CharField(
        label="Address",
        required=False,
        max_length=50,
        help_text="As in /t/ADDRESS/. Empty takes it from the title.",
    )
    field_order = ["title", "slug"]

    def chosen_slug(self) -> str:
        return str(self.cleaned_data["slug"] or slugify(self.cleaned_data["title"])[:50])


class TermsForm(Form):
    rule = forms.ChoiceField(
        label="Selection rule",
        choices=[(name, rule.label()) for name, rule in RULES.items()],
        initial=DEFAULT_RULE,
    )
    planned_events = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=limits.EVENTS,
        help_text="Roughly how many there will be.",
    )
    epsilon = forms.FloatField(
        required=False,
        min_value=0,
        max_value=1,
        help_text=(
            "Bandit mode: the chance that a round explores. Empty takes (experts / events)^(1/3)."
        ),
    )
    others_forecast = forms.BooleanField(
        label="In bandit mode, let the others forecast too, for the leaderboard", required=False
    )
    tolerance = forms.FloatField(
        required=False,
        min_value=0,
        max_value=1,
        help_text="Hedge: how far from a belief the best report may lie. Empty takes 0.05.",
    )
    scoring = forms.ChoiceField(
        choices=[
            ("final", "Final: the last forecast before the close"),
            ("average", "Average: over the whole time that an event is open"),
        ],
        help_text="Events that can happen on any day suit average scoring.",
    )
    live_market = forms.BooleanField(
        label="Show the crowd's forecast while events are open (average scoring only)",
        required=False,
    )
    unit = forms.CharField(
        required=False,
        max_length=20,
        help_text="Such as EUR or points. Truecast records what is owed, and moves no money.",
    )
    round_fee = forms.DecimalField(
        required=False,
        min_value=0,
        decimal_places=2,
        help_text="Paid to each event's selected expert.",
    )
    prize_kind = forms.ChoiceField(
        label="Final prize",
        choices=[
            ("ranked", "Ranked: prizes go down one draw's ranking"),
            ("split", "Split: many draws, each for a part of the purse"),
            ("no-draw", "No draw: shares follow from the losses"),
        ],
    )
    prizes = text_area(
        3,
        label="Amounts",
        help_text=(
            "One on each line, first prize first. For a split or no-draw prize, the whole purse."
        ),
    )
    required_share = forms.IntegerField(
        label="Share of events needed for the final prize, in %",
        required=False,
        min_value=0,
        max_value=100,
    )
    beacon = forms.BooleanField(
        label="Mix the drand beacon into every draw",
        required=False,
        help_text=(
            "Then not even the server's operator can steer a draw. The server must be able to "
            "reach a drand relay."
        ),
    )

    @classmethod
    def of(cls, terms: Terms, data: Any) -> Self:
        stated = StatedTerms.of(terms)
        shown = {
            "round_fee": stated.round_fee or None,
            "prizes": "\n".join(map(str, stated.prizes)),
        }
        return cls(data, initial=msgspec.structs.asdict(stated) | shown)

    def clean_prizes(self) -> tuple[Decimal, ...]:
        amounts = lines(self.cleaned_data["prizes"])
        try:
            return tuple(map(Decimal, map(number_reader(amounts), amounts)))
        except InvalidInput as error:
            raise forms.ValidationError(str(error)) from None

    def terms(self) -> Terms:
        return StatedTerms(
            **{name: value for name, value in self.cleaned_data.items() if value is not None}
        ).terms()
