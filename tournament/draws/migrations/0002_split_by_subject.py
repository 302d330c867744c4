import django.db.models.deletion
from django.db import migrations, models

import tournament.arrays


class Migration(migrations.Migration):
    dependencies = [
        ("draws", "0001_initial"),
        ("entries", "0001_split_by_subject"),
        ("tournaments", "0001_split_by_subject"),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="draw",
                    name="awards",
                    field=tournament.arrays.IntsField(),
                ),
                migrations.AlterField(
                    model_name="draw",
                    name="odds",
                    field=tournament.arrays.FloatsField(null=True),
                ),
                migrations.AlterField(
                    model_name="draw",
                    name="ranking",
                    field=tournament.arrays.IntsField(),
                ),
                migrations.AlterField(
                    model_name="draw",
                    name="selected",
                    field=models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="selections",
                        to="entries.entry",
                    ),
                ),
                migrations.AlterField(
                    model_name="draw",
                    name="tally",
                    field=tournament.arrays.IntsField(),
                ),
                migrations.AlterField(
                    model_name="draw",
                    name="tournament",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="draws",
                        to="tournaments.tournament",
                    ),
                ),
                migrations.AlterField(
                    model_name="draw",
                    name="weighted_crowd",
                    field=tournament.arrays.IntsField(),
                ),
                migrations.AlterField(
                    model_name="drawlease",
                    name="tournament",
                    field=models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="draw_lease",
                        to="tournaments.tournament",
                    ),
                ),
                migrations.AlterField(
                    model_name="splitpart",
                    name="wins",
                    field=tournament.arrays.IntsField(null=True),
                ),
                migrations.DeleteModel(
                    name="Outlook",
                ),
            ],
        ),
    ]
