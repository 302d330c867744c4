"""How someone can get into a tournament. The pages say it, and `join` enforces it."""

from enum import StrEnum

from django.db.models import Q
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy

from tournament.entries.entering import LINE_UP_IS_FIXED
from tournament.entries.models import GONE, EntrantField, Entry, FieldValue, Invite
from tournament.experts.addresses import confirmed_address
from tournament.experts.models import Expert, Reader
from tournament.tournaments.models import Tournament

Admission = Tournament.Admission


class JoinState(StrEnum):
    IN = "in"
    JOIN = "join"
    CLAIM = "claim"
    """An entry from a file bears their address."""
    ASK = "ask"
    WAIT = "wait"
    DECLINED = "declined"
    REMOVED = "removed"
    MERGED = "merged"
    NEEDS_LINK = "needs_link"
    NEEDS_INVITE = "needs_invite"
    LINE_UP_FIXED = "line_up_fixed"
    OVER = "over"

    @property
    def refusal(self) -> str:
        """Empty where they may go on."""
        return str(_REFUSALS.get(self, ""))


_REFUSALS = {
    JoinState.DECLINED: gettext_lazy("An organiser declined your request to join."),
    JoinState.REMOVED: gettext_lazy("An organiser removed you from this tournament."),
    JoinState.MERGED: gettext_lazy(
        "An organiser merged your entry into one with another address. Use that one."
    ),
    JoinState.NEEDS_LINK: gettext_lazy(
        "This tournament is by invitation. Ask its organiser for the invite link."
    ),
    JoinState.NEEDS_INVITE: gettext_lazy(
        "This tournament is by invitation. Ask its organiser to invite you."
    ),
    JoinState.LINE_UP_FIXED: LINE_UP_IS_FIXED,
    JoinState.OVER: gettext_lazy("The tournament is over, so nobody can join it."),
}


def is_shared_link(tournament: Tournament, code: str) -> bool:
    return tournament.admission != Admission.INVITE and constant_time_compare(
        code, tournament.join_code
    )


def invite_for(tournament: Tournament, expert: Expert, code: str = "") -> Invite | None:
    """Its link shows that the address is theirs, and so does having confirmed it."""
    unused = tournament.invites.unused()
    if code and (linked := unused.filter(code=code, email__in=["", expert.email]).first()):
        return linked
    invite = unused.filter(email=expert.email).first()
    return invite if invite and confirmed_address(expert) else None


def entry_to_claim(tournament: Tournament, expert: Expert, invite: Invite | None) -> Entry | None:
    """An imported one that their invite is tied to, or that bears an address shown to be theirs."""
    tied = invite.entry if invite else None
    entry = tied or tournament.entries.claimable_with(expert.email).order_by("number").first()
    if not entry or not (tied or (invite and invite.email) or confirmed_address(expert)):
        return None
    has_own = Q(expert=expert) | Q(declined_request__expert=expert)
    return None if tournament.entries.filter(has_own).exists() else entry


def join_state(tournament: Tournament, reader: Reader, code: str = "") -> JoinState:
    """`code` is the last part of an invite link, personal or shared."""
    if isinstance(reader, Expert) and (state := _own_state(tournament, reader, code)):
        return state
    return closed_to_all(tournament) or _anyone_s_state(tournament, code)


def closed_to_all(tournament: Tournament) -> JoinState | None:
    if tournament.is_over:
        return JoinState.OVER
    is_fixed = tournament.terms.asks_one_expert and tournament.has_started
    return JoinState.LINE_UP_FIXED if is_fixed else None


def _anyone_s_state(tournament: Tournament, code: str) -> JoinState:
    if tournament.admission == Admission.INVITE:
        return JoinState.NEEDS_INVITE
    is_private = tournament.visibility == Tournament.Visibility.PRIVATE
    needs_link = is_private or tournament.admission == Admission.LINK
    if needs_link and not is_shared_link(tournament, code):
        return JoinState.NEEDS_LINK
    return JoinState.ASK if tournament.admission == Admission.APPROVAL else JoinState.JOIN


def _own_state(tournament: Tournament, expert: Expert, code: str) -> JoinState | None:
    entry = tournament.entries.of(expert)
    if entry and not entry.is_waiting:
        return JoinState.IN
    invite = invite_for(tournament, expert, code)
    theirs = Q(removed_expert=expert) | Q(claim_address=expert.email, exclusion_code__in=GONE)
    # Where the entry that stayed bears their address too, they may still claim it.
    theirs &= ~Q(merged_into__in=tournament.entries.claimable_with(expert.email))
    if not invite and (gone := tournament.entries.filter(theirs).last()):
        state = JoinState.MERGED if gone.merged_into_id else JoinState.REMOVED
        return closed_to_all(tournament) or state
    if not entry and entry_to_claim(tournament, expert, invite):
        return JoinState.CLAIM
    if closed := closed_to_all(tournament):
        return closed
    if invite or tournament.is_organised_by(expert):
        return JoinState.JOIN
    request = tournament.join_requests.filter(expert=expert).first()
    if request and request.declined_at:
        return JoinState.DECLINED
    return (
        JoinState.WAIT if request and _anyone_s_state(tournament, code) != JoinState.JOIN else None
    )


def questions_for(tournament: Tournament, expert: Reader, code: str = "") -> list[EntrantField]:
    """The fields that are asked on joining, less those that are answered or on the roster."""
    if not isinstance(expert, Expert) or expert.is_bot:
        return []
    answered = FieldValue.objects.filter(entry__expert=expert).values("field")
    fields = list(tournament.entrant_fields.filter(is_asked=True).exclude(pk__in=answered))
    if not fields:
        return []
    holders = (
        invite_for(tournament, expert, code),
        tournament.join_requests.filter(expert=expert).first(),
    )
    known = {label for holder in holders if holder for label in holder.answers}
    return [field for field in fields if field.label not in known]
