from django.apps.registry import Apps
from django.db import migrations

from forecasting.files.text import searchable
from tournament.outbox.plain import visible_only

_NOT_ASCII = r"[^ -~]"


def ignore_accents(apps: Apps, editor: object) -> None:
    entries = apps.get_model("entries", "Entry").objects
    for pk, name in list(entries.filter(name__regex=_NOT_ASCII).values_list("pk", "name")):
        entries.filter(pk=pk).update(search_name=searchable(name))


def drop_invisible_marks(apps: Apps, editor: object) -> None:
    invites = apps.get_model("entries", "Invite").objects
    for invite in list(invites.filter(email__regex=_NOT_ASCII)):
        address = visible_only(invite.email)
        if not invites.filter(tournament=invite.tournament_id, email=address).exists():
            invites.filter(pk=invite.pk).update(email=address)


class Migration(migrations.Migration):
    dependencies = [("entries", "0004_fill_codes_and_former_organisers")]

    operations = [
        migrations.RunPython(ignore_accents, migrations.RunPython.noop),
        migrations.RunPython(drop_invisible_marks, migrations.RunPython.noop),
    ]
