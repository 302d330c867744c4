from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_split_by_subject"),
        ("ledger", "0001_split_by_subject"),
    ]

    operations = [
        migrations.RenameIndex(
            model_name="ledgerrecord",
            new_name="ledger_ledg_tournam_315aa4_idx",
            old_name="events_ledg_tournam_2cac18_idx",
        ),
        migrations.AlterModelTable(
            name="ledgerrecord",
            table=None,
        ),
    ]
