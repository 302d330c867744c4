import django.db.models.deletion
from django.db import migrations, models

import tournament.arrays


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("entries", "0001_split_by_subject"),
        ("events", "0002_split_by_subject"),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Forecast",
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
                        ("at", models.BigIntegerField()),
                        ("values", tournament.arrays.IntsField()),
                        ("quantiles", models.TextField(blank=True, db_default="")),
                        (
                            "entry",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="forecasts",
                                to="entries.entry",
                            ),
                        ),
                        (
                            "event",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="forecasts",
                                to="events.event",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_forecast",
                        "indexes": [
                            models.Index(
                                fields=["entry", "event"], name="events_fore_entry_i_42dc9f_idx"
                            )
                        ],
                    },
                ),
            ],
        ),
    ]
