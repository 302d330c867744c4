from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

CODES = {
    "Organisers may forecast, but cannot win.": "organiser",
    "Bots may forecast in this tournament, but cannot win.": "bot",
    "Joined after the roster was fixed, so forecasts for the leaderboard only.": "after_roster",
    "The account was deleted.": "account_deleted",
}


def fill_codes(apps: Apps, editor: object) -> None:
    for reason, code in CODES.items():
        entries = apps.get_model("entries", "Entry").objects.filter(exclusion_reason=reason)
        entries.update(exclusion_code=code)


def find_former_organisers(apps: Apps, editor: object) -> None:
    """Version 1 kept one trace of them: only an organiser could comment without an entry."""
    theirs = {"tournament": OuterRef("event__tournament"), "expert": OuterRef("author")}
    organisers = apps.get_model("tournaments", "Tournament").organisers.through.objects
    # A time of joining that a wrong clock has put in the future proves nothing.
    had_joined = Q(joined_at__lte=OuterRef("written_at") + timedelta(minutes=1)) | Q(
        joined_at__gt=timezone.now()
    )
    entries = apps.get_model("entries", "Entry").objects.filter(had_joined, **theirs)
    telling = apps.get_model("comments", "Comment").objects.filter(
        ~Exists(entries), ~Exists(organisers.filter(**theirs))
    )
    former = apps.get_model("entries", "FormerOrganiser")
    former.objects.bulk_create(
        former(tournament_id=tournament, expert_id=expert)
        for tournament, expert in telling.values_list("event__tournament", "author").distinct()
    )


class Migration(migrations.Migration):
    dependencies = [
        ("entries", "0003_applicants_fields_and_claims"),
        ("comments", "0002_name_tables_by_subject"),
    ]

    operations = [
        migrations.RunPython(fill_codes, migrations.RunPython.noop),
        migrations.RunPython(find_former_organisers, migrations.RunPython.noop),
    ]
