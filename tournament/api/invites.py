from datetime import datetime
from typing import Annotated, Self

import msgspec
from django.urls import path

from forecasting import limits
from tournament.api.endpoint import FULL, Endpoint, Input, Page, Paging, Words, operation
from tournament.entries import admission, invites
from tournament.entries.models import Invite


class Roster(Input):
    emails: Annotated[list[str], msgspec.Meta(max_length=limits.EXPERTS)]
    fields: dict[str, dict[Words, Words]] = {}
    """Entrant fields by address, then by label. A new label makes a private field."""


class InviteShown(msgspec.Struct):
    id: int
    email: str
    code: str
    used_at: datetime | None
    mail: str | None
    """`waiting`, `sent`, `failed` or `unknown`. Null if no mail was written."""
    mail_problem: str

    @classmethod
    def of(cls, it: Invite) -> Self:
        mail = getattr(it, "mail", None)
        state, problem = (mail.state, mail.problem) if mail else (None, "")
        return cls(it.pk, it.email, it.code, it.used_at, state, problem)


class Link(msgspec.Struct):
    join_code: str
    """The last part of the shared invite link."""


class Invited(Link):
    new: int


class Resent(msgspec.Struct):
    resent: int


class Invites(Endpoint):
    @operation(FULL)
    def get(self, query: Paging) -> Page[InviteShown]:
        made = self.organised.invites.select_related("mail").order_by("pk")
        return query.page(made, InviteShown.of)

    @operation(FULL, 201)
    def post(self, body: Roster) -> Invited:
        new = invites.invite(self.organised, body.emails, body.fields)
        return Invited(self.tournament.join_code, new)


class OneInvite(Endpoint):
    @operation(FULL, 204)
    def delete(self) -> None:
        """Revoke it."""
        invite = self.organised.invites.get(pk=self.kwargs["number"])
        invites.revoke(self.tournament, invite.pk)


class Resending(Endpoint):
    @operation(FULL)
    def post(self) -> Resent:
        """Mail again each invite that failed or was never mailed."""
        return Resent(invites.resend(self.organised))


class ResendingOne(Endpoint):
    @operation(FULL)
    def post(self) -> Resent:
        invite = self.organised.invites.get(pk=self.kwargs["number"])
        return Resent(invites.resend(self.tournament, invite.pk))


class SharedLink(Endpoint):
    @operation(FULL)
    def post(self) -> Link:
        """Replace the shared invite link."""
        admission.replace_join_link(self.organised)
        return Link(self.tournament.join_code)


tournament_routes = [
    path("invites/", Invites.as_view()),
    path("invites/link/", SharedLink.as_view()),
    path("invites/unsent/resend/", Resending.as_view()),
    path("invites/<int:number>/", OneInvite.as_view()),
    path("invites/<int:number>/resend/", ResendingOne.as_view()),
]
