"""What waits for an expert in tournaments that they are not yet in."""

from typing import Literal, NamedTuple

from django.db.models import Q

from tournament.entries.joining import closed_to_all
from tournament.entries.models import Entry, Invite
from tournament.experts.addresses import confirmed_address
from tournament.experts.models import Expert
from tournament.tournaments.models import Tournament

_MOST_EACH = 20


class Pending(NamedTuple):
    tournament: Tournament
    state: Literal["claimable", "invited", "waiting", "declined"]
    code: str = ""


def pending_for(expert: Expert) -> list[Pending]:
    """One for each tournament. Invites and entries to claim need a confirmed address."""
    running = {"tournament__finalised_at": None}
    requests = expert.join_requests.filter(**running).select_related("tournament")
    found = [
        Pending(it.tournament, "declined" if it.declined_at else "waiting")
        for it in requests.order_by("-pk")[:_MOST_EACH]
        if it.declined_at or not closed_to_all(it.tournament)
    ]
    if address := confirmed_address(expert):
        entered = Entry.objects.filter(Q(expert=expert) | Q(removed_expert=expert))
        claims = Entry.objects.claimable_with(address).filter(tournament__is_staged=False)
        claims = claims.exclude(tournament__in=entered.values("tournament"))
        invites = Invite.objects.unused().filter(email=address, **running)
        for invite in invites.select_related("tournament").order_by("-pk")[:_MOST_EACH]:
            if invite.entry_id or not closed_to_all(invite.tournament):
                found.append(Pending(invite.tournament, "invited", invite.code))
        for entry in claims.select_related("tournament").order_by("-pk")[:_MOST_EACH]:
            found.append(Pending(entry.tournament, "claimable"))
    return list({it.tournament.pk: it for it in found}.values())
