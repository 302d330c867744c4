"""Requests to join, and their answers."""

from collections.abc import Collection, Sequence

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext

from forecasting import limits
from forecasting.batches import batched
from forecasting.errors import InvalidInput
from forecasting.files.text import searchable
from tournament.activity.log import log_action
from tournament.entries.entering import add_entries, enter, enter_all, new_entry
from tournament.entries.fields import Answers
from tournament.entries.models import Entry, JoinRequest
from tournament.experts.models import Expert
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.storage import BATCH_ROWS, save_fields
from tournament.outbox.posting import post, write_letter
from tournament.outbox.subscriptions import MailKind
from tournament.tournaments.models import Tournament

DECLINED_NAME = "Declined applicant"


def may_forecast_waiting(tournament: Tournament) -> bool:
    """A private tournament's events are not for applicants, and a bandit's line-up is fixed."""
    is_private = tournament.visibility == Tournament.Visibility.PRIVATE
    # Entries are never taken back, so strangers must not be able to use up the room for them.
    taken = 2 * (tournament.entry_count + 1)
    has_room = taken <= limits.EXPERTS and taken * tournament.event_count <= limits.PAIRS
    return has_room and not is_private and not tournament.is_bandit


def apply(ledger: Ledger, expert: Expert, answers: Answers) -> Entry | None:
    tournament = ledger.tournament
    request, is_new = tournament.join_requests.get_or_create(expert=expert)
    request.answers |= answers
    request.save(update_fields=["answers"])
    if is_new:
        _tell_organisers(tournament)
    entry = tournament.entries.of(expert)
    if entry is None and may_forecast_waiting(tournament):
        add_entries(ledger, [entry := new_entry(expert)], waiting=True)
    return entry


def _tell_organisers(tournament: Tournament) -> None:
    """Once a day at most."""
    subject = f"People ask to join {tournament.title}"
    with translation.override(settings.LANGUAGE_CODE):
        asking = write_letter(subject, "applicants", tournament=tournament)
    post(
        asking.to(
            it.email,
            key=f"applicants/{tournament.pk}/{it.pk}/{timezone.now():%Y-%m-%d}",
            subscription=MailKind.REMINDERS.subscription_of(it.pk),
        )
        for it in tournament.organisers.filter(mail_reminders=True)
    )


def still_waiting(tournament: Tournament, ids: Collection[int]) -> list[JoinRequest]:
    """Refuses if none of these is."""
    wanted = set(ids)
    everyone = tournament.join_requests.select_related("expert").order_by("pk")
    within = everyone.filter(pk__range=(min(wanted, default=0), max(wanted, default=0)))
    found = [request for request in within if request.pk in wanted]
    if not (waiting := [request for request in found if not request.declined_at]):
        raise InvalidInput(_why_none_waits(len(wanted), is_declined=bool(found)))
    return waiting


def answer_requests(tournament: Tournament, ids: Collection[int], *, approve: bool) -> list[Expert]:
    """Returns those who were still waiting. The others stay as they were answered."""
    with writing(tournament) as ledger:
        waiting = still_waiting(tournament, ids)
        experts = [request.expert for request in waiting]
        if approve:
            enter_all(ledger, experts)
        else:
            _decline(ledger, waiting)
        verb = "Approved" if approve else "Declined"
        log_action(f"{verb} {len(waiting)} of the requests to join", tournament.pk)
        _mail_answer(tournament, experts, is_approved=approve)
    return experts


def approve_declined(tournament: Tournament, request_id: int) -> Entry:
    """They get back the entry that was set aside, if they had one."""
    with writing(tournament, action="Approved a request to join that was declined") as ledger:
        request = tournament.join_requests.declined().filter(pk=request_id).first()
        if request is None:
            raise InvalidInput(_why_none_waits(1, is_declined=False))
        _mail_answer(tournament, [request.expert], is_approved=True)
        return enter(ledger, request.expert)


def _mail_answer(tournament: Tournament, experts: Sequence[Expert], *, is_approved: bool) -> None:
    for language in {it.language for it in experts}:
        with translation.override(language):
            if is_approved:
                subject = gettext("Your request to join %(title)s was approved")
            else:
                subject = gettext("Your request to join %(title)s was declined")
            template = "approved" if is_approved else "declined"
            answer = write_letter(
                subject % {"title": tournament.title}, template, tournament=tournament
            )
        post(answer.to(it.email) for it in experts if it.language == language)


def _why_none_waits(count: int, *, is_declined: bool) -> str:
    if count != 1:
        return "Those requests were already answered." if count else "Choose a request first."
    if is_declined:
        return "That request was already declined. Under People, you can approve it after all."
    return "No such request waits here. It may be already approved, or its account deleted."


def _decline(ledger: Ledger, requests: Sequence[JoinRequest]) -> None:
    """Their entries go on waiting, with no name. An exclusion could not be undone."""
    for some in batched(requests, BATCH_ROWS):
        entries = ledger.tournament.entries.filter(expert__in=[it.expert_id for it in some])
        entry_ids = dict(entries.values_list("expert", "pk"))
        for request in some:
            request.declined_at, request.answers = ledger.at, {}
            request.entry_id = entry_ids.get(request.expert_id)
        save_fields(some, "declined_at", "answers", "entry")
        entries.update(expert=None, name=DECLINED_NAME, search_name=searchable(DECLINED_NAME))
