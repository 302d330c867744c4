"""Joining a tournament, or asking to."""

from django.utils.translation import gettext

from forecasting.errors import InvalidInput, NotAllowed
from tournament.activity.log import log_action
from tournament.entries.applicants import apply
from tournament.entries.entering import claim, enter
from tournament.entries.fields import Answers, check_answers, set_fields
from tournament.entries.joining import JoinState, entry_to_claim, join_state, questions_for
from tournament.entries.matching import tie
from tournament.entries.models import Entry, Invite
from tournament.experts.models import Expert, new_code
from tournament.ledger.writing import Ledger, writing
from tournament.tournaments.models import Tournament

_ACTIONS = {
    JoinState.JOIN: "Joined",
    JoinState.CLAIM: "Claimed an entry",
    JoinState.IN: "Answered entrant fields",
}


def join(
    tournament: Tournament, expert: Expert, code: str = "", answers: Answers | None = None
) -> Entry | None:
    """The expert's entry, which may be waiting. None for an applicant who gets none yet.

    `code` is the last part of an invite link, personal or shared.
    """
    entry = tournament.entries.admitted().of(expert)
    if entry and not answers:
        return entry
    with writing(tournament, after_final=True) as ledger:
        if personal := tournament.invites.filter(code=code).first():
            _check_invite(personal, expert)
        state = join_state(tournament, expert, code)
        if state.refusal:
            raise (
                InvalidInput if state in (JoinState.OVER, JoinState.LINE_UP_FIXED) else NotAllowed
            )(state.refusal)
        log_action(_ACTIONS.get(state, "Asked to join"), tournament.pk)
        if state == JoinState.CLAIM and (entry := entry_to_claim(tournament, expert, personal)):
            claim(ledger, entry, expert)
            _use_link(ledger, personal, entry)
            if not answers:
                return entry
        given = check_answers(questions_for(tournament, expert, code), answers or {})
        if state in (JoinState.ASK, JoinState.WAIT):
            return apply(ledger, expert, given)
        entry = tournament.entries.admitted().of(expert) or enter(ledger, expert)
        _use_link(ledger, personal, entry)
        set_fields(ledger, {entry: given})
        return entry


def _check_invite(invite: Invite, expert: Expert) -> None:
    if invite.used_at:
        raise NotAllowed(gettext("This invite has already been used. If it was yours, sign in."))
    if not invite.is_for(expert):
        refusal = gettext("This invite is for %(address)s. Sign in with that address.")
        raise NotAllowed(refusal % {"address": invite.email})


def _use_link(ledger: Ledger, invite: Invite | None, entry: Entry) -> None:
    if not invite or invite.entry_id not in (None, entry.pk):
        return
    if not ledger.tournament.invites.filter(entry=entry).exclude(pk=invite.pk).exists():
        invite.is_proven = True
        tie(ledger, [(invite, entry)])


def replace_join_link(tournament: Tournament) -> None:
    with writing(tournament, after_final=True, action="Replaced the invite link"):
        tournament.join_code = new_code()
