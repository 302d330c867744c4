"""Changing a tournament's settings and terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.terms import Terms
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.markup import Rendered
from tournament.machinery.texts import check_text
from tournament.tournaments.changes import applied
from tournament.tournaments.models import Alias, Tournament

Admission = Tournament.Admission
MOST_SHOWN_PLACES = 100


@dataclass(frozen=True)
class Profile:
    """The settings that no draw depends on. All but `aliases` are columns of `Tournament`."""

    title: str
    description: str = ""
    visibility: Literal["public", "unlisted", "private"] = "public"
    admission: Literal["", "open", "link", "approval", "invite"] = ""
    """Empty for the safe default: every extra account is nearly an extra ticket for a prize."""
    bots_can_win: bool = False
    open_discussion: bool = False
    takes_suggestions: bool = False
    requires_reasons: bool = False
    shown_places: int | None = None
    aliases: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "aliases", tuple(sorted(set(self.aliases))))


@dataclass(frozen=True, kw_only=True)
class Settings(Profile):
    terms: Terms


COLUMNS = [field.name for field in fields(Profile) if field.name != "aliases"]


def profile_of(tournament: Tournament) -> Profile:
    aliases = [alias.name for alias in tournament.aliases.all()]
    return Profile(aliases=aliases, **{name: getattr(tournament, name) for name in COLUMNS})


def settings_of(tournament: Tournament) -> Settings:
    """Without the count of written events, which nobody chooses."""
    return Settings(terms=tournament.terms.with_written(0), **vars(profile_of(tournament)))


def check_slug(slug: str, field: str = "slug") -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", slug):
        raise InvalidInput(f"“{slug}” must be 1 to 50 small letters, digits or hyphens.", field)


def change_settings(
    tournament: Tournament, changes: Mapping[str, Any], original: Settings | None = None
) -> None:
    """`changes` has new values for some fields of `Settings`, which the person had `original`."""
    html = Rendered([changes.get("description", "")])
    with writing(tournament, after_final=True, action="Changed the settings") as ledger:
        before = settings_of(tournament)
        after = applied(before, changes, original)
        gains_prizes = after.terms.has_prizes and not before.terms.has_prizes
        if gains_prizes and before.admission == "link" and "admission" not in changes:
            after = applied(after, {"admission": "approval"})
        if after.terms != before.terms:
            _set_terms(ledger, after.terms)
        apply_profile(ledger, after, html)
        ledger.note(before, settings_of(tournament))


def _set_terms(ledger: Ledger, terms: Terms) -> None:
    tournament = ledger.tournament
    if tournament.is_frozen_at(ledger.at):
        raise InvalidInput("The rules froze when the first event opened.")
    for group in tournament.events.values_list("group", flat=True).distinct():
        terms.check_group(group)
    if terms.is_bandit and tournament.starts_at and not tournament.entries.not_excluded().exists():
        raise InvalidInput(
            "Bandit mode fixes the line-up when the first event opens, and nobody is on it yet. "
            "Withdraw the scheduled events until they have joined.",
            "rule",
        )
    terms = terms.with_written(tournament.events.count())
    tournament.set_terms(terms)
    ledger.append(records.TermsSet(terms=terms))


def apply_profile(ledger: Ledger, profile: Profile, html: Rendered) -> None:
    tournament = ledger.tournament
    check_text(profile.title, "title", 200, required=True)
    check_text(profile.description, "description")
    if not 0 <= (profile.shown_places or 0) <= MOST_SHOWN_PLACES:
        raise InvalidInput(f"Show 0 to {MOST_SHOWN_PLACES} places, or all.", "shown_places")
    if profile.bots_can_win != tournament.bots_can_win:
        if tournament.is_over:
            raise InvalidInput("The tournament is over, so who can win is fixed.", "bots_can_win")
        if tournament.entries.filter(is_bot=True).exists():
            raise InvalidInput("Bots have already joined under this setting.", "bots_can_win")
    if tournament.requires_reasons and not profile.requires_reasons:
        tournament.consenting.clear()
    html.put(tournament, "description", profile.description)
    for name in COLUMNS:
        setattr(tournament, name, getattr(profile, name))
    if not profile.admission:
        tournament.admission = Admission.APPROVAL if tournament.terms.has_prizes else Admission.LINK
    _set_aliases(tournament, profile.aliases)


def _set_aliases(tournament: Tournament, names: Sequence[str]) -> None:
    if len(names) > 20:
        raise InvalidInput("A tournament has at most 20 aliases.", "aliases")
    tournament.aliases.all().delete()
    for name in names:
        check_slug(name, "aliases")
        if (
            Alias.objects.filter(name=name).exists()
            or Tournament.objects.filter(slug=name).exists()
        ):
            raise InvalidInput(f"A tournament is already called “{name}”.", "aliases")
        tournament.aliases.create(name=name)
