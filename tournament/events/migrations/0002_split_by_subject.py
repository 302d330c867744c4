import django.db.models.deletion
from django.db import migrations, models

import tournament.arrays


class Migration(migrations.Migration):
    dependencies = [
        ("draws", "0002_split_by_subject"),
        ("entries", "0001_split_by_subject"),
        ("events", "0001_initial"),
        ("lab", "0002_split_by_subject"),
        ("tournaments", "0001_split_by_subject"),
        ("transfer", "0002_split_by_subject"),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField(
                    model_name="comment",
                    name="author",
                ),
                migrations.RemoveField(
                    model_name="comment",
                    name="event",
                ),
                migrations.RemoveField(
                    model_name="count",
                    name="event",
                ),
                migrations.RemoveField(
                    model_name="entry",
                    name="expert",
                ),
                migrations.RemoveField(
                    model_name="entry",
                    name="tournament",
                ),
                migrations.RemoveField(
                    model_name="forecast",
                    name="entry",
                ),
                migrations.AlterField(
                    model_name="event",
                    name="asked",
                    field=models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="entries.entry",
                    ),
                ),
                migrations.RemoveField(
                    model_name="forecast",
                    name="event",
                ),
                migrations.RemoveField(
                    model_name="invite",
                    name="tournament",
                ),
                migrations.RemoveField(
                    model_name="joinrequest",
                    name="expert",
                ),
                migrations.RemoveField(
                    model_name="joinrequest",
                    name="tournament",
                ),
                migrations.RemoveField(
                    model_name="ledgerrecord",
                    name="tournament",
                ),
                migrations.RemoveField(
                    model_name="scoreboard",
                    name="tournament",
                ),
                migrations.RemoveField(
                    model_name="settlement",
                    name="event",
                ),
                migrations.RemoveField(
                    model_name="tournament",
                    name="organisers",
                ),
                migrations.AlterField(
                    model_name="event",
                    name="tournament",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="tournaments.tournament",
                    ),
                ),
                migrations.AlterField(
                    model_name="event",
                    name="crowd",
                    field=tournament.arrays.IntsField(),
                ),
                migrations.DeleteModel(
                    name="Alias",
                ),
                migrations.DeleteModel(
                    name="Comment",
                ),
                migrations.DeleteModel(
                    name="Count",
                ),
                migrations.DeleteModel(
                    name="Entry",
                ),
                migrations.DeleteModel(
                    name="Forecast",
                ),
                migrations.DeleteModel(
                    name="Invite",
                ),
                migrations.DeleteModel(
                    name="JoinRequest",
                ),
                migrations.DeleteModel(
                    name="LedgerRecord",
                ),
                migrations.DeleteModel(
                    name="Scoreboard",
                ),
                migrations.DeleteModel(
                    name="Settlement",
                ),
                migrations.DeleteModel(
                    name="Tournament",
                ),
            ],
        ),
    ]
