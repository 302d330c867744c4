import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tournament.experts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tournaments", "0001_split_by_subject"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Entry",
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
                        ("number", models.PositiveIntegerField()),
                        ("name", models.CharField(max_length=150)),
                        ("search_name", models.TextField()),
                        ("is_bot", models.BooleanField(default=False)),
                        ("joined_at", models.DateTimeField()),
                        ("excluded_at", models.DateTimeField(null=True)),
                        ("exclusion_reason", models.TextField(blank=True)),
                        (
                            "expert",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="entries",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "tournament",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="entries",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_entry",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("tournament", "number"), name="entry_number"
                            ),
                            models.UniqueConstraint(
                                fields=("tournament", "expert"), name="one_entry_each"
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Invite",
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
                        ("email", models.EmailField(max_length=254)),
                        (
                            "code",
                            models.CharField(
                                default=tournament.experts.models.new_code,
                                max_length=32,
                                unique=True,
                            ),
                        ),
                        ("used_at", models.DateTimeField(null=True)),
                        ("is_mailed", models.BooleanField(db_index=True, default=False)),
                        (
                            "tournament",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="invites",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_invite",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("tournament", "email"), name="one_invite_each"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="JoinRequest",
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
                        (
                            "expert",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="join_requests",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "tournament",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="join_requests",
                                to="tournaments.tournament",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_joinrequest",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("tournament", "expert"), name="one_request_each"
                            )
                        ],
                    },
                ),
            ],
        ),
    ]
