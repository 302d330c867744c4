from datetime import datetime
from typing import Annotated, Literal, Self

import msgspec
from django.urls import path

from forecasting import limits
from tournament.api.endpoint import (
    FORECAST,
    FULL,
    Endpoint,
    Input,
    Number,
    Page,
    Paging,
    Words,
    operation,
)
from tournament.entries import admission, applicants, entering, organisers, pairs
from tournament.entries.fields import answers_of, edit_answers
from tournament.entries.models import Entry
from tournament.entries.pending import pending_for
from tournament.entries.roster import Listed
from tournament.experts.models import Expert
from tournament.resolution.merging import merge
from tournament.visibility import find_tournament_to_join, named_entries, visible_fields


class EntryShown(msgspec.Struct):
    entry: int
    name: str
    is_bot: bool
    joined_at: datetime
    excluded_at: datetime | None
    exclusion_reason: str
    fields: dict[str, str]
    """The public entrant fields. Organisers get all of them."""
    expert: int | None
    """For `experts/N/`."""

    @classmethod
    def of(cls, it: Entry, fields: dict[str, str]) -> Self:
        exclusion = it.excluded_at, it.exclusion_reason
        return cls(it.number, it.name, it.is_bot, it.joined_at, *exclusion, fields, it.expert_id)


class Fields(Input):
    fields: dict[Words, Words] = {}
    """Entrant fields, by label."""


class Application(Fields):
    code: Words = ""
    """The last part of an invite link, personal or shared."""


class Admitted(msgspec.Struct):
    entry: int | None
    """Null while the caller waits for approval."""


class Reason(Input):
    reason: str


class Merger(Reason):
    into: Number


class Row(Input):
    invite: Number
    """The id of an invite."""


class Side(msgspec.Struct):
    name: str
    email: str
    entry: int | None
    invite: int | None

    @classmethod
    def of(cls, it: Listed) -> Self:
        entry, invite = it.entry.number if it.entry else None, it.invite.pk if it.invite else None
        return cls(it.name, it.address, entry, invite)


class PairShown(msgspec.Struct):
    first: Side
    second: Side
    alike: list[str]
    """`name`, `address`, or a field's label."""


class OptionalReason(Input):
    reason: str = ""


class Person(msgspec.Struct):
    id: int
    name: str
    email: str


class Applicant(Person):
    fields: dict[str, str]


class Answer(Input):
    approve: bool


class AnswerToMany(Answer):
    ids: Annotated[list[Number], msgspec.Meta(max_length=limits.EXPERTS)]


class Answered(msgspec.Struct):
    answered: int
    """How many were still waiting."""


class Address(Input):
    email: Words


class PendingShown(msgspec.Struct):
    tournament: str
    title: str
    state: Literal["claimable", "invited", "waiting", "declined"]
    code: str = ""
    """An invite's, to join with."""


class Entries(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[EntryShown]:
        listed = named_entries(self.role).listed().order_by("number")
        entries = list(listed[query.window])
        fields = answers_of(entries, visible_fields(self.role))
        return Page(listed.count(), [EntryShown.of(it, fields[it.number]) for it in entries])

    @operation(FORECAST)
    def post(self, body: Application) -> Admitted:
        """Join, ask to, or claim the imported entry that bears your confirmed address."""
        tournament = find_tournament_to_join(self.caller, self.kwargs["slug"], body.code)
        entry = admission.join(tournament, self.caller, body.code, body.fields)
        return Admitted(entry.number if entry and not entry.is_waiting else None)


def _in_full(entry: Entry) -> EntryShown:
    return EntryShown.of(entry, answers_of([entry])[entry.number])


class Exclusion(Endpoint):
    @operation(FULL)
    def post(self, body: Reason) -> EntryShown:
        """Exclude an entry from the draws to come."""
        return _in_full(entering.exclude(self.organised, self.kwargs["number"], body.reason))


class Removal(Endpoint):
    @operation(FULL, 204)
    def post(self, body: OptionalReason) -> None:
        """Take someone out of the tournament. Only a personal invite lets them back in.

        With money at stake, an entry that could still win needs a `reason`.
        """
        entering.remove(self.organised, self.kwargs["number"], body.reason)


class Merging(Endpoint):
    @operation(FULL)
    def post(self, body: Merger) -> EntryShown:
        """Merge this entry into another of the same person. Returns the one that stays."""
        return _in_full(merge(self.organised, self.kwargs["number"], body.into, body.reason))


class RowOfEntry(Endpoint):
    @operation(FULL, 204)
    def post(self, body: Row) -> None:
        """Say who this entry is on the roster."""
        pairs.match(self.organised, [(body.invite, self.kwargs["number"])])

    @operation(FULL, 204)
    def delete(self) -> None:
        pairs.unmatch(self.organised, self.kwargs["number"])


class LikelyPairs(Endpoint):
    @operation(FULL)
    def get(self, query: Paging) -> Page[PairShown]:
        """Who may be listed twice. Match a `first` that has no entry, and merge one that has."""
        found = pairs.likely_pairs(self.organised)
        shown = [PairShown(Side.of(a), Side.of(b), alike) for a, b, alike in found[query.window]]
        return Page(len(found), shown)


class FieldsOfEntry(Endpoint):
    @operation(FULL)
    def patch(self, body: Fields) -> EntryShown:
        """Set the fields that are named. An empty value deletes one."""
        entry = self.organised.entries.admitted().get(number=self.kwargs["number"])
        edit_answers(entry, body.fields)
        return _in_full(entry)


class JoinRequests(Endpoint):
    @operation(FULL)
    def get(self, query: Paging) -> Page[Applicant]:
        """Who asks to join. `id` names the request."""
        requests = self.organised.join_requests.waiting().select_related("expert").order_by("pk")
        return query.page(
            requests, lambda it: Applicant(it.pk, it.expert.name, it.expert.email, it.answers)
        )

    @operation(FULL)
    def post(self, body: AnswerToMany) -> Answered:
        """Approve or decline many at once."""
        answered = applicants.answer_requests(self.organised, body.ids, approve=body.approve)
        return Answered(len(answered))


class OneJoinRequest(Endpoint):
    @operation(FULL, 204)
    def post(self, body: Answer) -> None:
        request = self.organised.join_requests.get(pk=self.kwargs["number"])
        applicants.answer_requests(self.tournament, [request.pk], approve=body.approve)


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


class OwnPending(Endpoint):
    @operation(FORECAST)
    def get(self) -> Page[PendingShown]:
        """Your entries to claim, invites and requests to join."""
        found = [
            PendingShown(it.tournament.slug, it.tournament.title, it.state, it.code)
            for it in pending_for(self.caller)
        ]
        return Page(len(found), found)


tournament_routes = [
    path("entries/", Entries.as_view()),
    path("entries/<int:number>/exclusion/", Exclusion.as_view()),
    path("entries/<int:number>/removal/", Removal.as_view()),
    path("entries/<int:number>/fields/", FieldsOfEntry.as_view()),
    path("entries/<int:number>/merge/", Merging.as_view()),
    path("entries/<int:number>/roster/", RowOfEntry.as_view()),
    path("pairs/", LikelyPairs.as_view()),
    path("requests/", JoinRequests.as_view()),
    path("requests/<int:number>/", OneJoinRequest.as_view()),
    path("organisers/", Organisers.as_view()),
    path("organisers/<int:number>/", OneOrganiser.as_view()),
]
site_routes = [path("v1/me/pending/", OwnPending.as_view())]
