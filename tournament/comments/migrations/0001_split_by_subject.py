import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0002_split_by_subject"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Comment",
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
                        ("text", models.TextField()),
                        ("is_rationale", models.BooleanField()),
                        ("is_hidden", models.BooleanField(default=False)),
                        ("written_at", models.DateTimeField()),
                        (
                            "author",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="comments",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "event",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="comments",
                                to="events.event",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "events_comment",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("is_rationale", True)),
                                fields=("event", "author"),
                                name="one_rationale_each",
                            )
                        ],
                    },
                ),
            ],
        ),
    ]
