from datetime import datetime
from typing import Annotated, Self

import msgspec
from django.urls import path

from forecasting import limits
from tournament.api.endpoint import FORECAST, FULL, Endpoint, Input, Page, Paging, Words, operation
from tournament.entries import admission, entering, organisers
from tournament.entries.models import Entry, Invite
from tournament.experts.models import Expert
from tournament.tournaments.models import Tournament


class EntryShown(msgspec.Struct):
    entry: int
    name: str
    is_bot: bool
    joined_at: datetime
    excluded_at: datetime | None
    exclusion_reason: str

    @classmethod
    def of(cls, it: Entry) -> Self:
        return cls(it.number, it.name, it.is_bot, it.joined_at, it.excluded_at, it.exclusion_reason)


class Application(Input):
    code: Words = ""
    """The last part of an invite link, personal or shared."""


class Admitted(msgspec.Struct):
    entry: int | None
    """Null while the caller waits for approval."""


class Reason(Input):
    reason: str


class Roster(Input):
    emails: Annotated[list[str], msgspec.Meta(max_length=limits.EXPERTS)]


class InviteShown(msgspec.Struct):
    email: str
    code: str
    used_at: datetime | None


class Invited(msgspec.Struct):
    new: int
    join_code: str
    """The last part of the shared invite link."""


class Person(msgspec.Struct):
    id: int
    name: str
    email: str


class Answer(Input):
    approve: bool


class Address(Input):
    email: Words


class Entries(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[EntryShown]:
        return query.page(self.tournament.entries.order_by("number"), EntryShown.of)

    @operation(FORECAST)
    def post(self, body: Application) -> Admitted:
        """Join, or ask to."""
        slug = self.kwargs["slug"]
        if invite := Invite.objects.filter(tournament__slug=slug, code=body.code).first():
            return Admitted(admission.accept_invite(invite, self.caller).number)
        tournament = (
            Tournament.objects.filter(slug=slug, join_code=body.code).first() or self.tournament
        )
        entry = admission.join(tournament, self.caller, body.code)
        return Admitted(entry.number if entry else None)


class Exclusion(Endpoint):
    @operation(FULL)
    def post(self, body: Reason) -> EntryShown:
        """Exclude an entry from the draws to come."""
        return EntryShown.of(entering.exclude(self.organised, self.kwargs["number"], body.reason))


class Invites(Endpoint):
    @operation(FULL)
    def get(self, query: Paging) -> Page[InviteShown]:
        return query.page(
            self.organised.invites.order_by("pk"),
            lambda it: InviteShown(it.email, it.code, it.used_at),
        )

    @operation(FULL, 201)
    def post(self, body: Roster) -> Invited:
        return Invited(admission.invite(self.organised, body.emails), self.tournament.join_code)


class JoinRequests(Endpoint):
    @operation(FULL)
    def get(self, query: Paging) -> Page[Person]:
        """Who asks to join. `id` names the request."""
        requests = self.organised.join_requests.select_related("expert").order_by("pk")
        return query.page(requests, lambda it: Person(it.pk, it.expert.name, it.expert.email))


class OneJoinRequest(Endpoint):
    @operation(FULL, 204)
    def post(self, body: Answer) -> None:
        request = self.organised.join_requests.get(pk=self.kwargs["number"])
        admission.answer_request(self.tournament, request.pk, approve=body.approve)


class Organisers(Endpoint):
    @operation(FULL)
    def get(self, query: Paging) -> Page[Person]:
        return query.page(
            self.organised.organisers.order_by("pk"), lambda it: Person(it.pk, it.name, it.email)
        )

    @operation(FULL, 204)
    def post(self, body: Address) -> None:
        organisers.add_organiser(self.organised, body.email)


class OneOrganiser(Endpoint):
    @operation(FULL, 204)
    def delete(self) -> None:
        organiser: Expert = self.organised.organisers.get(pk=self.kwargs["number"])
        organisers.remove_organiser(self.tournament, organiser)


tournament_routes = [
    path("entries/", Entries.as_view()),
    path("entries/<int:number>/exclusion/", Exclusion.as_view()),
    path("invites/", Invites.as_view()),
    path("requests/", JoinRequests.as_view()),
    path("requests/<int:number>/", OneJoinRequest.as_view()),
    path("organisers/", Organisers.as_view()),
    path("organisers/<int:number>/", OneOrganiser.as_view()),
]
