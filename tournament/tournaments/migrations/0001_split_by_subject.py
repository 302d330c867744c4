import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tournament.experts.models
import tournament.tournaments.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Tournament",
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
                        ("slug", models.SlugField(unique=True)),
                        ("title", models.CharField(max_length=200)),
                        ("description", models.TextField(blank=True)),
                        (
                            "visibility",
                            models.CharField(
                                choices=[
                                    ("public", "Public: listed on the front page"),
                                    ("unlisted", "Unlisted: anyone with the address can look"),
                                    (
                                        "private",
                                        "Private: only its experts and organisers can look",
                                    ),
                                ],
                                default="public",
                                max_length=10,
                            ),
                        ),
                        (
                            "admission",
                            models.CharField(
                                choices=[
                                    ("open", "Anyone who can see it"),
                                    ("link", "Anyone with the invite link"),
                                    ("approval", "People ask, and an organiser approves"),
                                    ("invite", "Personal invites only"),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("bots_can_win", models.BooleanField(default=False)),
                        (
                            "join_code",
                            models.CharField(
                                default=tournament.experts.models.new_code,
                                max_length=32,
                                unique=True,
                            ),
                        ),
                        ("terms_json", models.TextField()),
                        ("is_bandit", models.BooleanField(default=False)),
                        (
                            "secret",
                            models.BinaryField(default=tournament.tournaments.models.new_secret),
                        ),
                        ("starts_at", models.DateTimeField(null=True)),
                        ("finalised_at", models.DateTimeField(null=True)),
                        ("copy_of", models.TextField(blank=True)),
                        ("entry_count", models.PositiveIntegerField(default=0)),
                        ("event_count", models.PositiveIntegerField(default=0)),
                        ("results_version", models.PositiveIntegerField(default=0)),
                        ("revision", models.PositiveIntegerField(default=0)),
                        ("ledger_length", models.PositiveIntegerField(default=0)),
                        (
                            "ledger_head",
                            models.CharField(
                                default="0000000000000000000000000000000000000000000000000000000000000000",
                                max_length=64,
                            ),
                        ),
                        ("ledger_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "organisers",
                            models.ManyToManyField(
                                related_name="organised", to=settings.AUTH_USER_MODEL
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_tournament",
                    },
                ),
                migrations.CreateModel(
                    name="Alias",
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
                        ("name", models.SlugField(unique=True)),
                        (
                            "tournament",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="aliases",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_alias",
                    },
                ),
            ],
        ),
    ]
