import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tournaments", "0001_split_by_subject"),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="LedgerRecord",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("seq", models.PositiveIntegerField()),
                        ("kind", models.CharField(max_length=12)),
                        ("event_number", models.PositiveIntegerField(null=True)),
                        ("at", models.BigIntegerField()),
                        ("hash", models.CharField(max_length=64)),
                        ("line", models.TextField()),
                        (
                            "tournament",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="ledger",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_ledgerrecord",
                        "indexes": [
                            models.Index(
                                fields=["tournament", "event_number"],
                                name="events_ledg_tournam_2cac18_idx",
                            )
                        ],
                        "constraints": [
                            models.UniqueConstraint(fields=("tournament", "seq"), name="one_chain")
                        ],
                    },
                ),
            ],
        ),
    ]
