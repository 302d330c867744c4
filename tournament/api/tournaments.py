from datetime import datetime
from typing import TYPE_CHECKING, Self

import msgspec
from django.urls import path
from msgspec import UNSET, UnsetType

from tournament.api.declared import optional_fields, shown_fields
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
from tournament.tournaments import deleting, founding, settings
from tournament.tournaments.consent import give_consent
from tournament.tournaments.models import Tournament
from tournament.tournaments.stated_terms import StatedTerms
from tournament.visibility import listed_tournaments

if TYPE_CHECKING:

    class ProfileFields(Input): ...

    class ProfileChange(Input): ...

else:
    ProfileFields = shown_fields(settings.Profile, "aliases")
    ProfileChange = optional_fields(settings.Profile)


class TournamentShown(ProfileFields, kw_only=True):
    slug: str
    terms: StatedTerms
    truthfulness: str
    entries: int
    starts_at: datetime | None
    finalised_at: datetime | None
    ledger_head: str

    @classmethod
    def of(cls, it: Tournament) -> Self:
        return cls(
            **{name: getattr(it, name) for name in settings.COLUMNS},
            slug=it.slug,
            terms=StatedTerms.of(it.terms),
            truthfulness=it.terms.truthfulness.value,
            entries=it.entry_count,
            starts_at=it.starts_at,
            finalised_at=it.finalised_at,
            ledger_head=it.ledger_head,
        )


class TournamentChange(ProfileChange, kw_only=True):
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
        if body.terms is not UNSET:
            is_frozen = tournament.has_started
            stated = body.terms
            changes["terms"] = stated.replacing(tournament.terms) if is_frozen else stated.terms()
        settings.change_settings(tournament, changes)
        return TournamentShown.of(tournament)

    @operation(FULL, 204)
    def delete(self) -> None:
        """Delete a tournament in which nobody else has forecast."""
        deleting.delete_tournament(self.organised, self.caller)


class FinalSent(Input):
    reason: str = ""
    """Public. With money at stake, it is needed if an applicant who forecast was not admitted."""


class Finalising(Endpoint):
    @operation(FULL, 202)
    def post(self, body: FinalSent) -> TournamentShown:
        """Freeze the standings. The final draw follows in the background.

        `finalise/preview/` shows first who is eligible and what will be paid.
        """
        finalising.finalise(self.organised, body.reason)
        return TournamentShown.of(self.tournament)


class Consent(Endpoint):
    @operation(FORECAST, 204)
    def post(self) -> None:
        """Where reasons are required: agree that the private comments which you write on open
        events from now on go to the organisers, with your name, and into their export at the close.
        """
        give_consent(self.tournament, self.caller)


tournament_routes = [
    path("consent/", Consent.as_view()),
    path("", OneTournament.as_view()),
    path("finalise/", Finalising.as_view()),
]
site_routes = [
    path("v1/tournaments/", Tournaments.as_view()),
    path("v1/me/", Account.as_view()),
]
