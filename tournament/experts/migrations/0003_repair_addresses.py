from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef, Q

from tournament.outbox.plain import visible_only


def repair_addresses(apps: Apps, editor: object) -> None:
    """On a site without mail, version 1 blanked an address that was changed."""
    experts = apps.get_model("experts", "Expert").objects
    addresses = apps.get_model("account", "EmailAddress").objects
    for expert in list(experts.filter(Q(email="") | Q(email__regex=r"[^ -~]"))):
        own = addresses.filter(user=expert)
        asked_for = own.order_by("pk").values_list("email", flat=True).last() or ""
        address = visible_only(expert.email or asked_for)
        if not address or experts.filter(email__iexact=address).exists():
            address = expert.email or f"account-{expert.pk}@address.invalid"
        if address != expert.email:
            own.delete()
            experts.filter(pk=expert.pk).update(email=address)
    has_primary = Exists(addresses.filter(user=OuterRef("pk"), primary=True))
    for expert in list(experts.filter(~has_primary)):
        addresses.update_or_create(user=expert, email=expert.email, defaults={"primary": True})


def keep_quiet(apps: Apps, editor: object) -> None:
    """Whoever turned reminders off does not want a new kind of them."""
    experts = apps.get_model("experts", "Expert").objects
    experts.filter(mail_reminders=False).update(mail_new_events=False)


class Migration(migrations.Migration):
    dependencies = [
        ("experts", "0002_mail_new_events"),
        ("account", "0009_emailaddress_unique_primary_email"),
    ]

    operations = [
        migrations.RunPython(repair_addresses, migrations.RunPython.noop),
        migrations.RunPython(keep_quiet, migrations.RunPython.noop),
    ]
