from dataclasses import replace
from datetime import datetime
from typing import Literal, Self, TypeAlias

import msgspec
from django.urls import path
from msgspec import UNSET, UnsetType

from tournament.api.endpoint import (
    FORECAST,
    FULL,
    Endpoint,
    Input,
    Page,
    Paging,
    changed,
    operation,
)
from tournament.draws import finalising
from tournament.tournaments import founding, settings
from tournament.tournaments.models import Tournament
from tournament.tournaments.stated_terms import StatedTerms
from tournament.visibility import listed_tournaments

Visibility: TypeAlias = Literal["public", "unlisted", "private"]
Admission: TypeAlias = Literal["open", "link", "approval", "invite"]


class TournamentShown(msgspec.Struct):
    slug: str
    title: str
    description: str
    visibility: str
    admission: str
    bots_can_win: bool
    terms: StatedTerms
    truthfulness: str
    entries: int
    starts_at: datetime | None
    finalised_at: datetime | None
    ledger_head: str

    @classmethod
    def of(cls, it: Tournament) -> Self:
        truthfulness = it.terms.rule_class.truthfulness.value
        return cls(
            it.slug,
            it.title,
            it.description,
            it.visibility,
            it.admission,
            it.bots_can_win,
            StatedTerms.of(it.terms),
            truthfulness,
            it.entry_count,
            it.starts_at,
            it.finalised_at,
            it.ledger_head,
        )


class TournamentChange(Input, kw_only=True):
    title: str | UnsetType = UNSET
    description: str | UnsetType = UNSET
    visibility: Visibility | UnsetType = UNSET
    admission: Admission | UnsetType = UNSET
    bots_can_win: bool | UnsetType = UNSET
    aliases: list[str] | UnsetType = UNSET
    terms: StatedTerms | UnsetType = UNSET


class NewTournament(TournamentChange, kw_only=True):
    slug: str
    title: str


class Me(msgspec.Struct):
    id: int
    name: str
    email: str
    is_bot: bool


class Account(Endpoint):
    @operation(FORECAST)
    def get(self) -> Me:
        """Whose token this is."""
        return Me(self.caller.pk, self.caller.name, self.caller.email, self.caller.is_bot)


class Tournaments(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[TournamentShown]:
        """The public tournaments and the caller's own, newest first."""
        return query.page(listed_tournaments(self.request.user).order_by("-pk"), TournamentShown.of)

    @operation(FULL, 201)
    def post(self, body: NewTournament) -> TournamentShown:
        """Create a tournament."""
        profile = changed(body)
        slug, terms = profile.pop("slug"), profile.pop("terms", StatedTerms()).terms()
        return TournamentShown.of(
            founding.create_tournament(self.caller, slug, settings.Profile(**profile), terms)
        )


class OneTournament(Endpoint):
    @operation()
    def get(self) -> TournamentShown:
        return TournamentShown.of(self.tournament)

    @operation(FULL)
    def patch(self, body: TournamentChange) -> TournamentShown:
        """Change some settings. `terms` is replaced whole, and only until the first event opens."""
        tournament, changes = self.organised, changed(body)
        terms = changes.pop("terms").terms() if "terms" in changes else tournament.terms
        settings.change_tournament(
            tournament, replace(settings.profile_of(tournament), **changes), terms
        )
        return TournamentShown.of(tournament)


class Finalising(Endpoint):
    @operation(FULL, 202)
    def post(self) -> TournamentShown:
        """Freeze the standings. The final draw follows in the background."""
        finalising.finalise(self.organised)
        return TournamentShown.of(self.tournament)


tournament_routes = [
    path("", OneTournament.as_view()),
    path("finalise/", Finalising.as_view()),
]
site_routes = [
    path("v1/tournaments/", Tournaments.as_view()),
    path("v1/me/", Account.as_view()),
]
