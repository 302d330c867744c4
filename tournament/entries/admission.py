"""Who is let in: by link, by personal invite or by approval."""

import re
from collections.abc import Iterable, Mapping

from django.utils.crypto import constant_time_compare

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from tournament.entries.entering import enter
from tournament.entries.fields import Answers, fields_for, set_fields, tidy_answers
from tournament.entries.models import Entry, Invite
from tournament.experts.addresses import clean_address
from tournament.experts.models import Expert, new_code
from tournament.ledger.writing import writing
from tournament.storage import BATCH_ROWS
from tournament.tournaments.models import Tournament

Admission = Tournament.Admission


def join(tournament: Tournament, expert: Expert, code: str = "") -> Entry | None:
    """The expert's entry, or None while they wait for approval."""
    if entry := tournament.entries.of(expert):
        return entry
    with writing(tournament, action="Joined, or asked to") as ledger:
        has_link = constant_time_compare(code, tournament.join_code)
        is_reachable = has_link or tournament.visibility != Tournament.Visibility.PRIVATE
        if (
            tournament.is_organised_by(expert)
            or (tournament.admission == Admission.OPEN and is_reachable)
            or (tournament.admission == Admission.LINK and has_link)
        ):
            return enter(ledger, expert)
        if tournament.admission != Admission.APPROVAL or not is_reachable:
            raise NotAllowed("This tournament is by invitation. Ask its organiser for a link.")
        tournament.join_requests.get_or_create(expert=expert)
        return None


def answer_request(tournament: Tournament, request_id: int, *, approve: bool) -> None:
    with writing(
        tournament, action="Approved a request" if approve else "Declined a request"
    ) as ledger:
        request = tournament.join_requests.select_related("expert").filter(pk=request_id).first()
        if request:
            request.delete()
            if approve:
                enter(ledger, request.expert)


def check_address(address: str) -> str:
    return clean_address(address, "emails")


def addresses_in(pasted: str) -> list[str]:
    """From lines such as `Ann <ann@example.org>; bo@example.org`, or a spreadsheet's rows."""
    addresses = []
    for line in filter(str.strip, pasted.splitlines()):
        words = re.split(r"[\s,;<>\"]+", line)
        found = [word.removeprefix("mailto:") for word in words if "@" in word]
        if not found:
            raise InvalidInput(f"The line “{line[:100]}” holds no email address.", "emails")
        addresses += found
    return addresses


def invite(
    tournament: Tournament, addresses: Iterable[str], fields: Mapping[str, Answers] | None = None
) -> int:
    """Returns how many invites are new."""
    wanted = dict.fromkeys(map(check_address, addresses))
    with writing(tournament, action="Made invites"):
        existing = set(tournament.invites.values_list("email", flat=True))
        given = {check_address(address): each for address, each in (fields or {}).items()}
        defined = fields_for(tournament, (label for each in given.values() for label in each))
        new = [
            Invite(
                tournament=tournament,
                email=email,
                answers=tidy_answers(defined, given.get(email, {})),
            )
            for email in wanted
            if email not in existing
        ]
        limits.check_size(len(existing) + len(new), 0)
        Invite.objects.bulk_create(new, BATCH_ROWS)
    return len(new)


def accept_invite(invitation: Invite, expert: Expert) -> Entry:
    with writing(invitation.tournament, action="Accepted an invite") as ledger:
        invitation.refresh_from_db(fields=["used_at"])
        if invitation.used_at:
            raise NotAllowed("This invite has already been used.")
        if invitation.email != expert.email.lower():
            raise NotAllowed(
                "This invite is for another address. Sign in with the one it was sent to."
            )
        invitation.used_at = ledger.at
        invitation.save(update_fields=["used_at"])
        entry = enter(ledger, expert)
        set_fields(ledger, {entry: invitation.answers})
        return entry


def replace_join_link(tournament: Tournament) -> None:
    with writing(tournament, action="Replaced the invite link"):
        tournament.join_code = new_code()
