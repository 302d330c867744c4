import django.db.models.deletion
from django.db import migrations, models

import tournament.arrays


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
                    name="Estimates",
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
                        ("leased_until", models.DateTimeField(null=True)),
                        ("results_version", models.IntegerField(default=-1)),
                        ("entry_count", models.IntegerField(default=-1)),
                        ("chances", tournament.arrays.FloatsField()),
                        ("errors", tournament.arrays.FloatsField()),
                        ("rank_ranges", tournament.arrays.IntsField()),
                        ("rank_history", tournament.arrays.IntsField()),
                        ("edge", models.FloatField(null=True)),
                        ("scored_events", models.PositiveIntegerField(default=0)),
                        ("regret", models.JSONField(null=True)),
                        ("losses_hash", models.CharField(blank=True, max_length=64)),
                        (
                            "tournament",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="estimates",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "draws_outlook",
                    },
                ),
            ],
        ),
    ]
