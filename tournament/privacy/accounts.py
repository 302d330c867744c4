"""An expert's own data: renaming, downloading and deleting it."""

from datetime import datetime
from typing import Any

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import Q, QuerySet

from forecasting.files.text import searchable
from forecasting.questions import MultipleChoice, Question
from forecasting.receipts.records import Published
from forecasting.units import Ints, moment_of
from tournament.activity.log import acting_as, log_action
from tournament.entries.entering import exclude_entry
from tournament.entries.models import Entries, Entry, FieldValue, Invite
from tournament.entries.organisers import adopt_tournaments
from tournament.events.models import read_question
from tournament.experts.accounts import check_not_last_admin, clean_name
from tournament.experts.addresses import confirmed_address
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast, Forecasts
from tournament.grades.models import Excuse
from tournament.ledger.writing import writing
from tournament.outbox.models import Mail
from tournament.standings.payouts import earnings_of
from tournament.standings.teams import members_of
from tournament.tournaments.models import Tournament
from tournament.visibility import visible_tournaments

DELETED_NAME = "Deleted account"


@transaction.atomic
def set_preferences(expert: Expert, name: str, **mail: bool) -> None:
    if (name := clean_name(name)) != expert.name:
        _rename(expert, name)
    if mail:
        Expert.objects.filter(pk=expert.pk).update(**mail)
    log_action("Changed their name or mail settings")


def _entries_of(expert: Expert) -> Entries:
    """Also those that they were removed from."""
    return Entry.objects.filter(Q(expert=expert) | Q(removed_expert=expert))


def _rename(expert: Expert, name: str) -> None:
    expert.name = name
    expert.save(update_fields=["name"])
    for entry in _entries_of(expert).select_related("tournament").order_by("tournament"):
        with writing(entry.tournament, after_final=True):
            entry.name, entry.search_name = name, searchable(name)
            entry.save(update_fields=["name", "search_name"])


def winnings_of(expert: Expert) -> list[tuple[Tournament, int]]:
    """In hundredths. Truecast is not told whether they were paid."""
    entries = _entries_of(expert).select_related("tournament").order_by("tournament")
    return [(entry.tournament, won) for entry in entries if (won := earnings_of(entry))]


def _forget_values(entry: Entry, *, is_over: bool) -> None:
    """A finished table of teams keeps its members. Only a value that nobody shares names one."""
    if not is_over:
        entry.field_values.all().delete()
    for own in entry.field_values.select_related("field"):
        if members_of(own.field, own.value) == [entry.number]:
            own.value = f"{DELETED_NAME} {entry.number}"
            own.save(update_fields=["value"])


@transaction.atomic
def delete_account(expert: Expert) -> None:
    """Entries and forecasts stay, with no name, because others' draws depend on them."""
    check_not_last_admin(expert)
    _rename(expert, DELETED_NAME)
    merged = Entry.objects.filter(merged_into__in=_entries_of(expert), removed_expert=None)
    merged.update(name=DELETED_NAME, search_name=searchable(DELETED_NAME), claim_address="")
    for entry in expert.entries.select_related("tournament").order_by("tournament"):
        with writing(entry.tournament, after_final=True) as ledger:
            entry.refresh_from_db(fields=["excluded_at"])
            exclude_entry(ledger, entry, "account_deleted")
            _forget_values(entry, is_over=ledger.tournament.is_over)
    # What waits for an address that was never shown to be theirs may be someone else's.
    own_address, invites = confirmed_address(expert), Invite.objects.filter(email=expert.email)
    (invites if own_address else invites.exclude(used_at=None)).delete()
    if own_address:
        Entry.objects.filter(claim_address=own_address).update(claim_address="")
    pending = EmailAddress.objects.filter(user=expert).values_list("email", flat=True)
    Mail.objects.filter(Q(address=expert.email) | Q(address__in=pending, is_urgent=True)).delete()
    log_action(f"Deleted account {expert.pk}")
    expert.delete()
    if admin := Expert.objects.filter(is_admin=True).order_by("pk").first():
        with acting_as(lambda: None):
            adopt_tournaments(admin)


def _own_values(expert: Expert) -> QuerySet[FieldValue]:
    """A roster is matched by address, so its private values need an address shown to be theirs."""
    values = FieldValue.objects.filter(entry__expert=expert)
    return values if confirmed_address(expert) else values.filter(field__is_public=True)


def _first_titles(expert: Expert, own: Forecasts) -> dict[tuple[str, int], str]:
    """As published, by slug and number, where the expert can no longer see what became of them."""
    lost = Tournament.objects.filter(pk__in=_entries_of(expert).values("tournament"))
    titles = {}
    for tournament in lost.exclude(pk__in=visible_tournaments(expert)):
        numbers = own.filter(event__tournament=tournament).values("event__number")
        published = tournament.ledger.filter(kind="event", event_number__in=numbers)
        for row in published.order_by("seq").iterator():
            if isinstance(body := row.record.body, Published):
                titles[tournament.slug, body.event] = body.title
    return titles


def _as_given(question: Question, at: datetime, values: Ints) -> list[float]:
    """Without the options that were added afterwards."""
    rows = values[None]
    if isinstance(question, MultipleChoice) and question.added:
        stage = question.stages[sum(each.at <= at for each in question.added)]
        rows, question = question.folded(rows, "", stage)[0], stage
    chances: list[float] = question.probabilities(rows)[0].tolist()
    return chances


def personal_data(expert: Expert) -> dict[str, Any]:
    of_event = (
        f"event__{name}" for name in ("tournament__slug", "number", "title", "question_json")
    )
    own = Forecast.objects.filter(entry__in=_entries_of(expert)).order_by("pk")
    forecasts = own.values_list(*of_event, "at", "values", "typed")
    first_titles = _first_titles(expert, own)
    return {
        "account": Expert.objects.values(
            "email",
            "name",
            "is_bot",
            "created_at",
            "mail_reminders",
            "mail_selections",
            "mail_results",
            "mail_new_events",
            "mail_updates",
            "language",
            "inbox_read_at",
        ).get(pk=expert.pk),
        "tokens": list(expert.tokens.values("name", "scope", "created_at")),
        "weekly_briefings": list(expert.mail_briefings.values("tournament__slug", "zone")),
        "entries": list(
            _entries_of(expert).values(
                "tournament__slug", "number", "joined_at", "exclusion_reason"
            )
        ),
        "viewer_of": list(expert.viewed.values_list("slug", flat=True)),
        "shares_private_reasons_in": list(expert.consented.values_list("slug", flat=True)),
        "entrant_fields": list(
            _own_values(expert).values("entry__tournament__slug", "field__label", "value")
        ),
        "excused_from": list(
            Excuse.objects.filter(entry__expert=expert).values(
                "event__tournament__slug", "event__number"
            )
        ),
        "requests_to_join": list(
            expert.join_requests.values("tournament__slug", "answers", "declined_at")
        ),
        "forecasts": [
            {
                "tournament": slug,
                "event": number,
                "title": first_titles.get((slug, number), title),
                "submitted_at": moment_of(at),
                "probabilities": _as_given(read_question(question), moment_of(at), values),
                "typed": typed,
            }
            for slug, number, title, question, at, values, typed in forecasts
        ],
        "updates_read": list(
            expert.readings.values("event__tournament__slug", "event__number", "until")
        ),
        "suggestions": list(
            expert.suggestions.values(
                "tournament__slug", "title", "criteria", "state", "reply", "suggested_at"
            )
        ),
        "comments": list(
            expert.comments.values(
                "event__tournament__slug", "event__number", "kind", "text", "written_at"
            )
        ),
    }
