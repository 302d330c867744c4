import django.db.models.deletion
from django.db import migrations, models

import tournament.arrays


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0002_split_by_subject"),
        ("tournaments", "0001_split_by_subject"),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="CloseSummary",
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
                        ("forecasters", tournament.arrays.IntsField()),
                        ("forecasts", models.PositiveIntegerField()),
                        ("history_times", tournament.arrays.IntsField()),
                        ("history", tournament.arrays.IntsField()),
                        ("spread", tournament.arrays.IntsField()),
                        (
                            "event",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="summary",
                                to="events.event",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_count",
                    },
                ),
                migrations.CreateModel(
                    name="Scoreboard",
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
                        ("shared_loss", models.BigIntegerField(default=0)),
                        ("shared_events", models.IntegerField(default=0)),
                        ("losses", tournament.arrays.IntsField()),
                        ("scored", tournament.arrays.IntsField()),
                        ("answered", tournament.arrays.IntsField()),
                        (
                            "tournament",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="scoreboard",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_scoreboard",
                    },
                ),
                migrations.CreateModel(
                    name="Settlement",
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
                        ("since", models.DateTimeField()),
                        ("status", models.CharField(max_length=10)),
                        ("losses", tournament.arrays.IntsField()),
                        ("is_current", models.BooleanField(default=True)),
                        (
                            "event",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="settlements",
                                to="events.event",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_settlement",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("is_current", True)),
                                fields=("event",),
                                name="one_result",
                            )
                        ],
                    },
                ),
            ],
        ),
    ]
