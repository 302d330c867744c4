"""Changing a tournament's settings and terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.receipts.canonical import canonical
from forecasting.terms import Terms
from tournament.ledger.writing import Ledger, writing
from tournament.texts import check_text
from tournament.tournaments.models import Alias, Tournament


@dataclass(frozen=True)
class Profile:
    """The settings that no draw depends on."""

    title: str
    description: str = ""
    visibility: str = Tournament.Visibility.PUBLIC
    admission: str = ""
    """Empty for the safe default: every extra account is nearly an extra ticket for a prize."""
    bots_can_win: bool = False
    aliases: Sequence[str] = ()


def profile_of(it: Tournament) -> Profile:
    aliases = list(it.aliases.order_by("name").values_list("name", flat=True))
    return Profile(it.title, it.description, it.visibility, it.admission, it.bots_can_win, aliases)


def check_slug(slug: str, field: str = "slug") -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", slug):
        raise InvalidInput(f"“{slug}” must be 1 to 50 small letters, digits or hyphens.", field)


def change_tournament(tournament: Tournament, profile: Profile, terms: Terms) -> None:
    with writing(tournament, after_final=True, action="Changed the settings") as ledger:
        if terms != tournament.terms:
            _set_terms(ledger, terms)
        apply_profile(ledger, profile)


def _set_terms(ledger: Ledger, terms: Terms) -> None:
    tournament = ledger.tournament
    if tournament.is_over or (tournament.starts_at and tournament.starts_at <= ledger.at):
        raise InvalidInput("The rules froze when the first event opened.")
    for group in tournament.events.values_list("group", flat=True).distinct():
        terms.check_group(group)
    tournament.terms_json, tournament.is_bandit = canonical(terms).decode(), terms.is_bandit
    tournament.results_version += 1
    ledger.append(records.TermsSet(terms))


def apply_profile(ledger: Ledger, profile: Profile) -> None:
    tournament = ledger.tournament
    check_text(profile.title, "title", 200, required=True)
    check_text(profile.description, "description")
    if (
        profile.bots_can_win != tournament.bots_can_win
        and tournament.entries.filter(is_bot=True).exists()
    ):
        raise InvalidInput("Bots have already joined under the present setting.", "bots_can_win")
    default = (
        Tournament.Admission.APPROVAL if tournament.terms.has_prizes else Tournament.Admission.LINK
    )
    tournament.title, tournament.description = profile.title, profile.description
    tournament.visibility, tournament.admission = profile.visibility, profile.admission or default
    tournament.bots_can_win = profile.bots_can_win
    tournament.aliases.all().delete()
    if len(profile.aliases) > 20:
        raise InvalidInput("A tournament has at most 20 aliases.", "aliases")
    for name in sorted(set(profile.aliases)):
        check_slug(name, "aliases")
        if (
            Alias.objects.filter(name=name).exists()
            or Tournament.objects.filter(slug=name).exists()
        ):
            raise InvalidInput(f"A tournament is already called “{name}”.", "aliases")
        tournament.aliases.create(name=name)
