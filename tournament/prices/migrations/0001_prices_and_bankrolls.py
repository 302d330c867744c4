import django.db.models.deletion
from django.db import migrations, models

import tournament.arrays


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0003_order_conditions_and_suggestions"),
        ("tournaments", "0004_series_and_settings"),
    ]

    operations = [
        migrations.CreateModel(
            name="MarketState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("leased_until", models.DateTimeField(null=True)),
                ("results_version", models.IntegerField(default=-1)),
                ("entry_count", models.IntegerField(default=-1)),
                ("priced_version", models.IntegerField(default=-1)),
                ("points", tournament.arrays.FloatsField()),
                ("events", tournament.arrays.IntsField()),
                ("lotteries", tournament.arrays.IntsField()),
                ("stakes", tournament.arrays.FloatsField()),
                ("mean_losses", tournament.arrays.FloatsField()),
                ("checkpoints", tournament.arrays.FloatsField()),
                ("checkpoint_every", models.PositiveIntegerField(default=1)),
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="market_state",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Price",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row", tournament.arrays.IntsField()),
                ("point_count", models.PositiveIntegerField(default=0)),
                ("outline_times", tournament.arrays.IntsField()),
                ("outline", tournament.arrays.FloatsField()),
                ("trend", tournament.arrays.FloatsField()),
                ("was_live", models.BooleanField(default=False)),
                ("median", tournament.arrays.IntsField()),
                ("forecasters", models.PositiveIntegerField(default=0)),
                ("last_forecast", models.BigIntegerField(default=0)),
                ("weights_version", models.IntegerField(default=-1)),
                ("change", models.FloatField(null=True)),
                ("day_ago", tournament.arrays.FloatsField()),
                ("day_ago_until", models.BigIntegerField(null=True)),
                ("is_closing", models.BooleanField(default=False)),
                ("cut_at", models.DateTimeField(null=True)),
                ("spread", tournament.arrays.IntsField()),
                ("spread_ends", tournament.arrays.IntsField()),
                ("outcome", models.TextField(blank=True)),
                ("loss", models.FloatField(null=True)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="price",
                        to="events.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PricePoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField()),
                ("at", models.BigIntegerField()),
                ("row", tournament.arrays.IntsField()),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="price_points",
                        to="events.event",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["event", "at"], name="price_time")],
                "constraints": [
                    models.UniqueConstraint(fields=("event", "place"), name="price_place")
                ],
            },
        ),
    ]
