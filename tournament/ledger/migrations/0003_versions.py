from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models.functions import Length


def describe_lines(apps: Apps, _: object) -> None:
    records = apps.get_model("ledger", "LedgerRecord").objects
    records.update(size=Length("line"))
    for status in ("resolved", "void", "annulled", "taken_back"):
        # No text can hold this: inside a string, its quotes would be escaped.
        results = records.filter(kind="resolution", line__contains=f'"status":"{status}"')
        results.update(status=status)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_name_tables_by_subject")]

    operations = [
        migrations.AddField("ledgerrecord", "version", models.PositiveSmallIntegerField(default=1)),
        migrations.AddField("ledgerrecord", "size", models.PositiveIntegerField(default=0)),
        migrations.AddField("ledgerrecord", "status", models.CharField(blank=True, max_length=10)),
        migrations.RunPython(describe_lines, migrations.RunPython.noop),
    ]
