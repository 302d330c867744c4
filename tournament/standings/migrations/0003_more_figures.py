from django.db import migrations, models

import tournament.arrays


class Migration(migrations.Migration):
    dependencies = [
        ("standings", "0002_name_tables_by_subject"),
    ]

    operations = [
        migrations.AddField(
            model_name="estimates",
            name="answered_loss",
            field=tournament.arrays.FloatsField(),
        ),
        migrations.AddField(
            model_name="estimates",
            name="coverage",
            field=tournament.arrays.FloatsField(),
        ),
        migrations.AddField(
            model_name="estimates",
            name="crowd_score",
            field=tournament.arrays.FloatsField(),
        ),
        migrations.AddField(
            model_name="estimates",
            name="lies",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="estimates",
            name="paid_today",
            field=tournament.arrays.FloatsField(),
        ),
        # The stored figures lack these, and their odds ignore who is eligible. A task redoes them.
        migrations.RunSQL(
            "UPDATE standings_estimates SET results_version = -1", migrations.RunSQL.noop
        ),
    ]
