"""Whatever version 1 had still to mail is mailed, and nothing else is."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import Q
from django.utils import timezone

from tournament.outbox.plain import plain_line, plain_text, visible_only

BATCH = 500


def set_cursors(apps: Any, editor: object) -> None:
    cursors = apps.get_model("notices", "Cursor").objects
    untold = apps.get_model("notices", "Untold")
    for tournament in apps.get_model("tournaments", "Tournament").objects.filter(copy_of=""):
        at_the_end = {"tournament": tournament, "seq": tournament.ledger_length}
        cursors.create(consumer="new events", **at_the_end)
        cursor = cursors.create(consumer="mail", **at_the_end)
        events = tournament.events.filter(is_mailed=False, is_imported=False).exclude(resolution="")
        draws = tournament.draws.filter(is_mailed=False).exclude(event__is_imported=True)
        records = tournament.ledger.filter(
            Q(kind="resolution", event_number__in=events.values("number"))
            | Q(kind="inputs", event_number__in=draws.values("number"))
        )
        untold.objects.bulk_create(
            [untold(cursor=cursor, **it) for it in records.values("seq", "kind", "event_number")],
            BATCH,
        )


def move_mail(apps: Any, editor: object) -> None:
    mail = apps.get_model("outbox", "Mail")
    mail.objects.bulk_create((mail(**it) for it in [*_notices(apps), *_invites(apps)]), BATCH)


def _waiting(address: str, subject: str, body: str) -> dict[str, Any]:
    return {
        "address": visible_only(address),
        "subject": plain_line(subject),
        "body": plain_text(body),
    }


def _notices(apps: Any) -> Iterator[dict[str, Any]]:
    unused = apps.get_model("entries", "Invite").objects.filter(used_at=None)
    invites = {f"invite/{pk}": pk for pk in unused.values_list("pk", flat=True)}
    today, keys = f"reminder/{timezone.now():%Y-%m-%d}", set()
    matter = Q(is_done=False) | Q(key=today) | Q(key__startswith="invite/")
    for it in apps.get_model("notices", "Notice").objects.filter(matter).order_by("pk"):
        row: dict[str, Any] = (
            {"state": "unknown"} if it.is_done else _waiting(it.address, it.subject, it.body)
        )
        if it.key.startswith("invite/"):
            if it.key not in invites:  # used or revoked
                continue
            row["invite_id"] = invites[it.key]
        elif it.key == today and it.expert_id not in keys:
            keys.add(it.expert_id)
            row["key"] = f"{today}/{it.expert_id}"
        yield row | {"written_at": it.written_at}


def _invites(apps: Any) -> Iterator[dict[str, Any]]:
    unmailed = apps.get_model("entries", "Invite").objects.filter(is_mailed=False, used_at=None)
    for it in unmailed.select_related("tournament") if settings.SENDS_MAIL else ():
        subject = f"You are invited to {it.tournament.title}"
        link = f"{settings.SITE_URL}/invite/{it.code}/"
        body = f"{subject}.\n\nThis link is for {it.email}, and works once:\n{link}\n"
        yield _waiting(it.email, subject, body) | {"invite_id": it.pk}


class Migration(migrations.Migration):
    dependencies = [
        ("notices", "0002_cursors_and_destinations"),
        ("outbox", "0001_initial"),
        ("entries", "0005_tidy_names_and_addresses"),
        ("ledger", "0002_name_tables_by_subject"),
        ("events", "0002_split_by_subject"),
        ("draws", "0002_split_by_subject"),
    ]

    operations = [
        migrations.RunPython(set_cursors, migrations.RunPython.noop),
        migrations.RunPython(move_mail, migrations.RunPython.noop),
        migrations.DeleteModel(name="Notice"),
    ]
