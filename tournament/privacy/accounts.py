"""An expert's own data: renaming, downloading and deleting it."""

from typing import Any

from django.db import transaction

from forecasting.files.text import fold
from forecasting.units import CERTAIN, moment_of
from tournament.entries.entering import exclude_entry
from tournament.entries.models import Invite
from tournament.entries.organisers import adopt_tournaments
from tournament.experts.accounts import check_not_last_admin
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast
from tournament.ledger.writing import writing
from tournament.tournaments.models import Tournament

DELETED_NAME = "Deleted account"


@transaction.atomic
def rename(expert: Expert, name: str) -> None:
    expert.name = name
    expert.save(update_fields=["name"])
    for tournament in Tournament.objects.filter(entries__expert=expert).order_by("pk"):
        with writing(tournament, after_final=True):
            tournament.entries.filter(expert=expert).update(name=name, search_name=fold(name))


@transaction.atomic
def delete_account(expert: Expert) -> None:
    """Entries and forecasts stay, with no name, because others' draws depend on them."""
    check_not_last_admin(expert)
    rename(expert, DELETED_NAME)
    for entry in expert.entries.select_related("tournament").order_by("tournament"):
        with writing(entry.tournament, after_final=True) as ledger:
            entry.refresh_from_db(fields=["excluded_at"])
            if entry.excluded_at is None and not ledger.tournament.is_over:
                exclude_entry(ledger, entry, "The account was deleted.")
    Invite.objects.filter(email=expert.email).delete()
    expert.delete()
    if admin := Expert.objects.filter(is_admin=True).order_by("pk").first():
        adopt_tournaments(admin)


def personal_data(expert: Expert) -> dict[str, Any]:
    forecasts = Forecast.objects.by(expert)
    return {
        "account": Expert.objects.values(
            "email",
            "name",
            "is_bot",
            "created_at",
            "mail_reminders",
            "mail_selections",
            "mail_results",
        ).get(pk=expert.pk),
        "tokens": list(expert.tokens.values("name", "scope", "created_at")),
        "entries": list(
            expert.entries.values("tournament__slug", "number", "joined_at", "exclusion_reason")
        ),
        "forecasts": [
            {
                "tournament": slug,
                "event": number,
                "title": title,
                "submitted_at": moment_of(at),
                "probabilities": (values / CERTAIN).tolist(),
            }
            for slug, number, title, at, values in forecasts.order_by("pk").values_list(
                "event__tournament__slug", "event__number", "event__title", "at", "values"
            )
        ],
        "comments": list(
            expert.comments.values("event__tournament__slug", "event__number", "text", "written_at")
        ),
    }
